package dev.turnout.gateway.monitoring;

import static dev.turnout.gateway.monitoring.Routes.ANSWER;
import static dev.turnout.gateway.monitoring.Routes.SESSION;
import static dev.turnout.gateway.monitoring.Routes.json;
import static dev.turnout.gateway.monitoring.Routes.outage;
import static dev.turnout.gateway.monitoring.Routes.verdict;
import static dev.turnout.wire.Format.OPENAI_CHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.gateway.TestClient;
import dev.turnout.gateway.TestGateway;
import dev.turnout.testkit.FakeReply;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class StatisticsTest {
    TestGateway gateway;

    @BeforeEach
    void start(@TempDir Path folder) {
        gateway = Routes.start(folder);
    }

    @AfterEach
    void stop() {
        gateway.close();
    }

    @Test
    void aRetryIsOneCallAndAFallbackIsTwo() {
        gateway.provider.enqueue("weak-model", outage(), ANSWER, outage(), outage());
        gateway.client.ask(OPENAI_CHAT, "stage", true);
        gateway.client.ask(OPENAI_CHAT, "stage", false);

        ObjectNode stats = stats();

        ObjectNode weak = (ObjectNode) stats.remove("models").get("weak-model");
        assertThat(stats.remove("routing_overhead").get("count").intValue()).isEqualTo(2);
        assertThat(weak.remove("model_call_latency").propertyNames())
                .containsExactly("count", "total_ms", "min_ms", "max_ms", "avg_ms", "p50_ms", "p99_ms");
        assertThat(weak.remove("total_latency").get("p99_ms").doubleValue()).isPositive();
        assertThat(weak).isEqualTo(json("""
                {'calls': 1, 'errors': 1, 'request_pct': 33.33, 'prompt_tokens': 100, 'completion_tokens': 10,
                 'max_observed_context_tokens': 110, 'total_tokens': 110, 'token_pct': 50.0, 'cached_tokens': 30,
                 'cache_creation_tokens': 0, 'reasoning_tokens': 4, 'avg_prompt_tokens': 100.0,
                 'avg_completion_tokens': 10.0, 'cache_hit_rate': 0.3, 'theoretical_cache_hit_rate': 0.0}"""));
        assertThat(stats.remove("algorithm_stats").get("stage_router")).isEqualTo(json("""
                {'routing_decisions': {'fall_open': {'total': 2, 'targets': {'weak-model': 2}}},
                 'scoring': {'probability': {'count': 2, 'mean': 0.5}, 'confidence': {'count': 2, 'mean': 0.0},
                   'dimensions': {'severity': {'count': 2, 'mean': 0.0}, 'spinning': {'count': 2, 'mean': 0.0},
                     'exploring': {'count': 2, 'mean': 0.0}, 'production_intensity': {'count': 2, 'mean': 0.0}}}}"""));
        assertThat(stats.without("classifier")).isEqualTo(json("""
                {'total_requests': 3, 'total_errors': 1, 'routing_fallbacks': {'context_window': 0, 'unavailable': 1},
                 'total_tokens': {'prompt': 200, 'completion': 20, 'cached': 60, 'cache_creation': 0, 'reasoning': 8,
                   'total': 220}}"""));
    }

    @Test
    void whatIsNotServedCountsUnderClassifier() {
        gateway.provider.enqueue("judge-model", verdict(true));
        gateway.client.ask(OPENAI_CHAT, "auto", false);

        assertThat(stats().get("models").propertyNames()).containsExactly("strong-model");
        assertThat(stats().at("/classifier/models").propertyNames()).containsExactly("judge-model", "weak-model");
        assertThat(stats().at("/classifier/total_tokens/total").intValue()).isEqualTo(132);
    }

    @Test
    void countsTheAdvisorsWork() {
        gateway.provider.enqueue(
                "judge-model",
                FakeReply.text("APPROVE"),
                FakeReply.text("REDO it"),
                FakeReply.text("hm"),
                outage(),
                outage());
        IntStream.range(0, 4).forEach(i -> gateway.client.ask(OPENAI_CHAT, "advised", false, SESSION, "s" + i));

        assertThat(stats().at("/algorithm_stats/advisor_gate")).isEqualTo(json("""
                {'reviews': {'approve': {'total': 1, 'by_trigger': {'no_tool_call': 1}},
                             'redo': {'total': 1, 'by_trigger': {'no_tool_call': 1}},
                             'unparseable': {'total': 1, 'by_trigger': {'no_tool_call': 1}}},
                 'consult_failures': {'upstream_5xx': 1},
                 'discarded': {'turns': 1, 'tokens': {'cached': 30, 'input': 70, 'output': 10}}}"""));
        assertThat(stats().at("/classifier/total_errors").intValue()).isEqualTo(1);
    }

    @Test
    void aResetLeavesTheMetrics() {
        JsonNode empty = stats();
        gateway.client.ask(OPENAI_CHAT, "stage", false);

        assertThat(gateway.client.post("/v1/stats/reset", "").json()).isEqualTo(json("{'status': 'reset'}"));

        assertThat(stats()).isEqualTo(empty);
        assertThat(gateway.client.get("/metrics").body()).containsPattern("switchyard_total_requests\\{.*} 1.0");
    }

    @Test
    void onlyTheModelThatSawAPrefixCouldHaveCachedIt() {
        gateway.gateway.estimateCacheHits();

        gateway.client.ask(OPENAI_CHAT, "direct", false);
        gateway.client.ask(OPENAI_CHAT, "direct", false);
        gateway.client.ask(OPENAI_CHAT, "family", false);

        assertThat(stats().at("/models/weak-model/theoretical_cache_hit_rate").doubleValue())
                .isEqualTo(0.5);
        assertThat(stats().at("/models/strong-model/theoretical_cache_hit_rate").doubleValue())
                .isZero();
    }

    @Test
    void aSessionSumsItsCompletedCalls() {
        gateway.provider.enqueue("weak-model", outage());
        gateway.client.ask(OPENAI_CHAT, "auto", true, SESSION, "a b&c");
        gateway.client.ask(OPENAI_CHAT, "direct", false, SESSION, "a b&c");
        gateway.client.ask(OPENAI_CHAT, "direct", false, SESSION, "other");

        assertThat(gateway.client
                        .get("/v1/routing/session-stats?session_id=a%20b%26c")
                        .json())
                .isEqualTo(json("""
                {'session_id': 'a b&c', 'total_calls': 3, 'total_prompt_tokens': 220, 'total_cached_tokens': 60,
                 'total_cache_creation_tokens': 0, 'total_completion_tokens': 22, 'models': {
                   'weak-model': {'calls': 2, 'prompt_tokens': 200, 'cached_tokens': 60, 'cache_creation_tokens': 0,
                     'completion_tokens': 20},
                   'judge-model': {'calls': 1, 'prompt_tokens': 20, 'cached_tokens': 0, 'cache_creation_tokens': 0,
                     'completion_tokens': 2}}}"""));
    }

    @ParameterizedTest
    @CsvSource({
        "?session_id=nobody, 404, routing_session_not_found",
        "?session_id=, 400, invalid_query",
        "'', 400, invalid_query"
    })
    void aSessionMustBeNamedAndKnown(String query, int status, String code) {
        TestClient.Response response = gateway.client.get("/v1/routing/session-stats" + query);

        assertThat(response.status()).isEqualTo(status);
        assertThat(response.error().get("code").stringValue()).isEqualTo(code);
    }

    private ObjectNode stats() {
        return (ObjectNode) gateway.client.get("/v1/stats").json();
    }
}
