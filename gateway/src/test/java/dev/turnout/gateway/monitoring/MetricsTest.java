package dev.turnout.gateway.monitoring;

import static dev.turnout.gateway.monitoring.Routes.ANSWER;
import static dev.turnout.gateway.monitoring.Routes.SESSION;
import static dev.turnout.gateway.monitoring.Routes.outage;
import static dev.turnout.wire.Format.OPENAI_CHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.gateway.TestGateway;
import dev.turnout.testkit.FakeReply;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MetricsTest {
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
    void countsUnderSwitchyardsNames() {
        gateway.provider.enqueue("weak-model", outage(), ANSWER, outage(), outage(), FakeReply.error(418, "no"));
        IntStream.range(0, 3).forEach(i -> gateway.client.ask(OPENAI_CHAT, "stage", false));
        gateway.client.ask(OPENAI_CHAT, "no such route", false);

        assertThat(gateway.client.get("/metrics").header("content-type"))
                .isEqualTo("text/plain; version=0.0.4; charset=utf-8");
        assertSeries("""
                switchyard_total_requests{} 4
                switchyard_total_errors{} 2
                switchyard_router_retry_recovered_total{} 1
                switchyard_requests_total{model="strong-model"} 1
                switchyard_errors_total{model="weak-model"} 2
                switchyard_prompt_tokens_total{model="weak-model"} 100
                switchyard_cached_tokens_total{model="weak-model"} 30
                switchyard_completion_tokens_total{model="weak-model"} 10
                switchyard_reasoning_tokens_total{model="weak-model"} 4
                switchyard_model_call_latency_ms_count{model="weak-model"} 1
                switchyard_total_latency_ms_bucket{model="weak-model",le="300000.0"} 1
                switchyard_routing_overhead_ms_count{algorithm="stage_router"} 3
                switchyard_runs_total{algorithm="stage_router",outcome="ok"} 3
                switchyard_run_duration_ms_count{algorithm="stage_router",outcome="ok"} 3
                switchyard_decisions_total{algorithm="stage_router",selected_model="weak-model"} 3
                switchyard_llm_calls_total{algorithm="stage_router",outcome="error",selected_model="weak-model"} 2
                switchyard_llm_call_duration_ms_count{algorithm="stage_router",outcome="ok",selected_model="weak-model"} 1
                switchyard_client_responses_total{outcome="ok"} 2
                switchyard_client_responses_total{outcome="other_error"} 2
                switchyard_client_responses_total{outcome="client_disconnected"} 0
                switchyard_upstream_attempts_total{code="503",outcome="retryable_error"} 3
                switchyard_upstream_attempts_total{code="4xx",outcome="other_error"} 1
                switchyard_upstream_attempts_total{code="none",outcome="retryable_error"} 0
                switchyard_stage_router_routing_decisions_total{decision_source="fall_open",target_name="weak-model"} 3
                switchyard_stage_router_probability_sum{} 1.5
                switchyard_algorithms_in_flight{algorithm="stage_router"} 0
                switchyard_build_info{version="unpackaged"} 1
                turnout_turns_total{outcome="failed",route="stage"} 1
                """);
    }

    @Test
    void countsJudgesAndAdvisors() {
        gateway.provider.enqueue("judge-model", FakeReply.text("junk"), FakeReply.text("REDO it"), outage(), outage());
        gateway.client.ask(OPENAI_CHAT, "auto", false);
        gateway.client.ask(OPENAI_CHAT, "advised", false, SESSION, "a");
        gateway.client.ask(OPENAI_CHAT, "advised", false, SESSION, "b");

        assertSeries("""
                switchyard_classifier_fail_open_total{judge_model="judge-model",reason="parse_error"} 1
                switchyard_runs_total{algorithm="llm_task_classifier",outcome="ok"} 1
                switchyard_runs_total{algorithm="advisor_gate",outcome="ok"} 2
                switchyard_advisor_gate_reviews_total{trigger="no_tool_call",verdict="redo"} 1
                switchyard_advisor_gate_consult_failures_total{reason="upstream_5xx"} 1
                switchyard_advisor_gate_discarded_turns_total{} 1
                switchyard_advisor_gate_discarded_tokens_total{kind="input"} 70
                """);
    }

    @Test
    void anUnknownCostIsCountedAndClaimsNoSaving() {
        FakeReply priced = FakeReply.text("fine").usage(100_000, 0);
        gateway.provider.enqueue("weak-model", priced, priced, priced, priced.noUsage());
        IntStream.range(0, 4).forEach(i -> gateway.client.ask(OPENAI_CHAT, "stage", false, SESSION, "s" + i));

        assertSeries("""
                turnout_known_cost_usd_total{model="weak-model",purpose="answer",route="stage"} 0.3
                turnout_unknown_cost_calls_total{model="weak-model",purpose="answer",route="stage"} 1
                turnout_compared_cost_usd_total{route="stage"} 0.3
                turnout_baseline_cost_usd_total{route="stage"} 3
                """);
    }

    private void assertSeries(String expected) {
        assertThat(gateway.client
                        .get("/metrics")
                        .body()
                        .lines()
                        .map(line -> line.replaceFirst("otel_scope_name=\"switchyard\",?", "")
                                .replace(",}", "}")
                                .replaceFirst("\\.0$", "")))
                .containsAll(expected.lines().toList());
    }
}
