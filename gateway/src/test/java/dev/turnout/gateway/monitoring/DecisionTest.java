package dev.turnout.gateway.monitoring;

import static dev.turnout.gateway.monitoring.Routes.SESSION;
import static dev.turnout.gateway.monitoring.Routes.json;
import static dev.turnout.gateway.monitoring.Routes.verdict;
import static dev.turnout.wire.Format.OPENAI_CHAT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.gateway.TestClient;
import dev.turnout.gateway.TestGateway;
import dev.turnout.routing.Receipt;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.Gate;
import dev.turnout.wire.Format;
import dev.turnout.wire.internal.Json;
import java.net.Socket;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class DecisionTest {
    TestGateway gateway;

    @BeforeEach
    void start(@TempDir Path folder) {
        gateway = Routes.start(folder);
    }

    @AfterEach
    void stop() {
        gateway.close();
    }

    @ParameterizedTest
    @FieldSource("dev.turnout.wire.Formats#ALL")
    void namesTheTargetsWithoutCallingThem(Format format) {
        TestClient.Response response = decide(format, "stage");

        assertThat(response.json().propertyNames()).containsExactly("selected", "fallbacks", "route");
        assertThat(response.json().get("selected")).isEqualTo(json("""
                {'target': 'weak', 'model': 'weak-model', 'extra_body': {},
                 'llm_client': {'format': 'openai_chat', 'base_url': '%s'}}""".formatted(gateway.provider.baseUrl())));
        assertThat(response.json().get("fallbacks").findValuesAsString("target"))
                .containsExactly("strong");
        assertThat(response.receipt().id()).isEqualTo(response.header("x-turnout-receipt-id"));
        assertThat(gateway.provider.requestCount()).isZero();
    }

    @Test
    void aForcedTargetAndARouteWithoutFallbacksHaveNone() {
        JsonNode forced =
                decide(OPENAI_CHAT, "stage", "x-turnout-target", "strong").json();
        gateway.reload(Routes.text().replace("id = \"stage\"", "id = \"stage\"\nfallbacks = []"));

        assertThat(forced.at("/selected/target").stringValue()).isEqualTo("strong");
        assertThat(forced.required("fallbacks")).isEmpty();
        assertThat(decide(OPENAI_CHAT, "stage").json().required("fallbacks")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "OPENAI_CHAT, /choices/0/message/content",
        "ANTHROPIC_MESSAGES, /content/0/text",
        "OPENAI_RESPONSES, /output/0/content/0/text"
    })
    void anAnswerThatRoutingMadeComesAlongWhole(Format format, String text) {
        TestClient.Response response = decide(format, "auto");

        assertThat(response.json().at("/response" + text).stringValue()).isEqualTo("fine");
        assertThat(response.json().get("response").has("route")).isFalse();
        assertThat(response.receipt().calls())
                .extracting(Receipt.Attempt::purpose)
                .containsExactly(Receipt.Purpose.ANSWER, Receipt.Purpose.JUDGE);
    }

    @Test
    void aDecisionChangesTheSession() {
        gateway.provider.enqueue("judge-model", verdict(true));

        JsonNode decision = decide(OPENAI_CHAT, "auto", SESSION, "s").json();

        assertThat(decision.at("/selected/target").stringValue()).isEqualTo("strong");
        assertThat(decision.has("response")).isFalse();
        assertThat(gateway.provider.requests("strong-model")).isEmpty();
        ObjectNode next = TestClient.body(OPENAI_CHAT, "auto", false, "hello", "fine", "go on");
        assertThat(gateway.client
                        .post("/v1/chat/completions", next, SESSION, "s")
                        .receipt()
                        .label())
                .isEqualTo("strong");
    }

    @Test
    void editsThatTheClientWillNotMakeAreOnTheReceipt() {
        gateway.provider.enqueue("judge-model", FakeReply.text("REDO run the tests"));

        assertThat(decide(OPENAI_CHAT, "advised").receipt().changes())
                .anyMatch(change -> change.contains("the router's edits"));
    }

    @Test
    void noCredentialIsShown() {
        gateway.reload(Routes.text()
                .replace("BASE_URL", "BASE_URL?api-version=2026-01-01&code=hush%2B1&hush2")
                .replace(
                        "weak = { ",
                        "weak = { extra_body = { max_tokens = 5, vendor = { api_key = 'hush3' }, notes = ['use "
                                + TestGateway.PROVIDER_KEY + "'] }, "));

        TestClient.Response response = decide(OPENAI_CHAT, "stage");

        assertThat(response.body()).doesNotContain("hush", TestGateway.PROVIDER_KEY);
        assertThat(response.json().at("/selected/llm_client/base_url").stringValue())
                .endsWith("/v1?api-version=2026-01-01&code=[redacted]&[redacted]");
        assertThat(response.json().at("/selected/extra_body"))
                .isEqualTo(json("{'max_tokens': 5, 'vendor': {'api_key': '[redacted]'}, 'notes': ['use [redacted]']}"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'input_format': 'openai_chat' | 400 | invalid_body
            [] | 422 | invalid_body
            `` | 422 | invalid_body
            {'input_format': 'chat', 'request': {}} | 422 | invalid_body
            {'input_format': 7, 'request': {}} | 422 | invalid_body
            {'input_format': 'openai_chat', 'request': {}, 'more': 1} | 422 | invalid_body
            {'input_format': 'openai_responses', 'request': {'model': 'nope', 'input': 'hi'}} | 404 | model_not_found
            {'input_format': 'openai_responses', 'request': {'model': 'noop', 'input': 'hi'}} | 500 | server_error
            """)
    void refusesWhatItCannotDecide(String body, int status, String code) {
        TestClient.Response response = gateway.client.post("/v1/decision", body.replace('\'', '"'));

        assertThat(response.status()).as(response.body()).isEqualTo(status);
        assertThat(response.error().get("code").stringValue()).isEqualTo(code);
    }

    @Test
    void aClientThatLeavesCancelsIt() throws Exception {
        Gate judging = new Gate();
        gateway.provider.enqueue("judge-model", verdict(true).stall(judging));
        String body = envelope(OPENAI_CHAT, "auto").toString();
        try (Socket socket = new Socket(gateway.origin.getHost(), gateway.origin.getPort())) {
            socket.getOutputStream()
                    .write("POST /v1/decision HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s"
                            .formatted(body.length(), body)
                            .getBytes(UTF_8));
            judging.awaitArrival();
            assertThat(gateway.client.get("/metrics").body())
                    .containsPattern("algorithms_in_flight\\{algorithm=\"llm_task_classifier\".*} 1.0");
        }

        assertThat(gateway.takeReceipt().calls().getLast().error()).isEqualTo("cancelled");
    }

    private TestClient.Response decide(Format format, String route, String... headers) {
        return gateway.client.post("/v1/decision", envelope(format, route), headers);
    }

    private static ObjectNode envelope(Format format, String route) {
        return Json.object()
                .put("input_format", format.key())
                .set("request", TestClient.body(format, route, true, "hello"));
    }
}
