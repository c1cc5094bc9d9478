package dev.turnout.gateway;

import static dev.turnout.wire.Format.ANTHROPIC_MESSAGES;
import static dev.turnout.wire.Format.OPENAI_CHAT;
import static dev.turnout.wire.Format.OPENAI_RESPONSES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.testkit.Api;
import dev.turnout.testkit.FakeError;
import dev.turnout.testkit.FakeReply;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The headers and error codes on which Switchyard's clients may rely. */
class SwitchyardRepliesTest {
    private static final List<String> RELAYED = List.of(
            "traceparent",
            "tracestate",
            "baggage",
            "x-request-id",
            "request-id",
            "openai-processing-ms",
            "anthropic-ratelimit-tokens-remaining",
            "x-ratelimit-remaining-requests",
            "x-upstream-region");

    @AutoClose
    TestGateway gateway;

    @BeforeEach
    void start(@TempDir Path folder) {
        gateway = TestGateway.start(
                folder, TestGateway.routes(OPENAI_CHAT, "max_retries = 0\nfailure_cooldown_ms = 0", ""));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theProvidersHeadersComeWithAnAnswerAndWithAnError(boolean stream) {
        for (FakeReply reply : List.of(TestGateway.FINE, FakeReply.error(400, "no"))) {
            FakeReply marked = reply.header("openai-organization", "ours");
            for (String name : RELAYED) {
                marked = marked.header(name, "from " + name);
            }
            gateway.provider.enqueue("weak-model", marked);

            TestClient.Response response = gateway.client.ask(ANTHROPIC_MESSAGES, "direct", stream);

            assertThat(RELAYED)
                    .allSatisfy(name -> assertThat(response.header(name)).isEqualTo("from " + name));
            assertThat(response.header("openai-organization")).isNull();
        }
    }

    @Test
    void anOpenAiErrorHasItsTypeAndCode() {
        gateway.provider.enqueue(
                "weak-model",
                FakeReply.raw(409, "application/json", "{\"error\":{\"message\":\"busy\",\"code\":\"their_code\"}}"),
                FakeReply.raw(500, "text/html", "<h1>oops</h1>"),
                FakeReply.raw(200, "application/json", "not JSON"),
                FakeReply.hangUp(),
                FakeReply.error(FakeError.overflow(Api.CHAT, 9000, 8000)));

        assertThat(error("direct")).isEqualTo("409 upstream_error their_code");
        assertThat(error("direct")).isEqualTo("500 upstream_error upstream_error");
        assertThat(error("direct")).isEqualTo("502 upstream_error upstream_error");
        assertThat(error("direct")).isEqualTo("502 upstream_error upstream_error");
        assertThat(error("direct")).isEqualTo("400 invalid_request_error context_length_exceeded");
        assertThat(error("other")).isEqualTo("404 model_not_found model_not_found");
        assertThat(summary(gateway.client.post("/v1/responses", "{")))
                .isEqualTo("400 invalid_request_error invalid_body");
        assertThat(summary(gateway.client.post("/v1/responses", "{\"input\":\"hi\"}")))
                .isEqualTo("400 invalid_request_error invalid_request_error");
        assertThat(summary(gateway.client.get("/v1/other"))).isEqualTo("404 not_found endpoint_not_found");
    }

    @Test
    void anAnthropicErrorsTypeFollowsItsStatus() {
        List<String> expected = List.of(
                "400 invalid_request_error",
                "401 authentication_error",
                "403 permission_error",
                "404 not_found_error",
                "413 request_too_large",
                "500 api_error",
                "529 overloaded_error",
                "429 rate_limit_error");
        for (String error : expected) {
            gateway.provider.enqueue("weak-model", FakeReply.error(Integer.parseInt(error.substring(0, 3)), "no"));

            assertThat(summary(gateway.client.ask(ANTHROPIC_MESSAGES, "direct", false)))
                    .isEqualToIgnoringWhitespace(error);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {403, 429, 503})
    void aWeakModelsErrorReachesTheCallerOfAnEscalationRouteWithoutFallbacks(int status) {
        gateway.provider.always("weak-model", FakeReply.error(status, "no"));

        assertThat(gateway.client.ask(OPENAI_CHAT, "auto", false).status()).isEqualTo(status);
        assertThat(gateway.provider.requestCount()).isEqualTo(1);

        gateway.reload(TestGateway.routes(OPENAI_CHAT, "max_retries = 0", FaultsTest.WITH_SPARE));
        gateway.provider.always("strong-model", TestGateway.FINE);
        assertThat(gateway.client.ask(OPENAI_CHAT, "auto", false).receipt().label())
                .isEqualTo("strong");
    }

    @Test
    void aContextWindowIsListedWhereEachVersionPutsIt() {
        gateway.reload(TestGateway.routes(OPENAI_CHAT, "", "context_window = 8000"));

        JsonNode entry = gateway.client.get("/v1/models").json().at("/data/0");

        assertThat(entry.at("/capabilities/context_window").asInt()).isEqualTo(8000);
        assertThat(entry.at("/context_length").asInt()).isEqualTo(8000);
    }

    private String error(String model) {
        return summary(gateway.client.ask(OPENAI_RESPONSES, model, false));
    }

    private static String summary(TestClient.Response response) {
        return response.status() + " " + response.error().path("type").asString() + " "
                + response.error().path("code").asString("");
    }
}
