package dev.turnout.gateway;

import static dev.turnout.wire.Format.ANTHROPIC_MESSAGES;
import static dev.turnout.wire.Format.OPENAI_CHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.routing.Receipt;
import dev.turnout.wire.Format;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;
import tools.jackson.databind.node.ObjectNode;

class BadRequestsTest {
    @AutoClose
    TestGateway gateway;

    @BeforeEach
    void start(@TempDir Path folder) {
        gateway = TestGateway.start(folder, TestGateway.routes(OPENAI_CHAT));
    }

    @AfterEach
    void noModelWasCalled() {
        assertThat(gateway.provider.requestCount()).isZero();
    }

    @ParameterizedTest
    @FieldSource("dev.turnout.wire.Formats#ALL")
    void malformedBodiesGet400InTheCallersFormat(Format format) {
        String deep = "{\"model\":\"auto\",\"x\":" + "[".repeat(100_000);
        String wrongType = "{\"model\":\"auto\",\"messages\":[7],\"input\":[7]}";
        for (String body : List.of("", "{", "[]", "{}", "{\"model\":\"auto\"}", "{\"model\":5}", deep, wrongType)) {
            TestClient.Response response = gateway.client.post(TestClient.path(format), body);

            assertThat(response.status()).as(response.body()).isEqualTo(400);
            assertThat(response.error().path("type").asString()).isEqualTo("invalid_request_error");
            assertThat(response.json().has("type")).isEqualTo(format.equals(ANTHROPIC_MESSAGES));
        }
    }

    @ParameterizedTest
    @FieldSource("dev.turnout.wire.Formats#ALL")
    void anUnknownModelGets404WithTheKnownNames(Format format) {
        TestClient.Response response = gateway.client.ask(format, "gpt-9", false);

        assertThat(response.status()).isEqualTo(404);
        assertThat(response.error().path("message").asString()).contains("`gpt-9`", "auto, direct");
    }

    @Test
    void anOversizedBodyIsRefusedBeforeItIsSent() throws IOException {
        try (RawClient raw = new RawClient(gateway.origin)) {
            raw.write(
                    "POST /v1/messages HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: 33554433\r\n\r\n");

            assertThat(raw.readUntil("request_too_large")).startsWith("HTTP/1.1 413");
        }
    }

    @Test
    void anOversizedBodyOfUndeclaredLengthIsRefusedAtTheLimit() throws IOException {
        try (RawClient raw = new RawClient(gateway.origin)) {
            raw.write("POST /v1/responses HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n");
            for (int i = 0; i < 33; i++) {
                raw.write("100000\r\n" + " ".repeat(1 << 20) + "\r\n");
            }

            assertThat(raw.readUntil("32 MiB")).startsWith("HTTP/1.1 413");
        }
    }

    @Test
    void oversizedHeadersAreRefused() throws IOException {
        assertThat(gateway.client.get("/health", "x-long", "a".repeat(60_000)).status())
                .isEqualTo(200);
        try (RawClient raw = new RawClient(gateway.origin)) {
            raw.write("GET /health HTTP/1.1\r\nHost: localhost\r\nx-long: " + "a".repeat(66_000) + "\r\n\r\n");

            assertThat(raw.readUntil("\r\n")).contains(" 431 ");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "Host: localhost:1, 200",
        "Host: [::1]:1, 200",
        "Host: evil.example, 403",
        "Host: 127.0.0.1.evil.example, 403",
        "Host: evil.example/x, 4",
        "Host: localhost:1|Origin: http://localhost:1, 200",
        "Host: localhost:1|Origin: http://localhost:2, 403",
        "Host: localhost:1|Origin: https://evil.example, 403",
        "Host: localhost:1|Origin: null, 403"
    })
    void otherSitesAreKeptOut(String headers, String status) throws IOException {
        try (RawClient raw = new RawClient(gateway.origin)) {
            raw.write("GET /v1/models HTTP/1.1\r\n" + headers.replace("|", "\r\n") + "\r\n\r\n");

            assertThat(raw.readUntil("\r\n")).startsWith("HTTP/1.1 " + status);
        }
    }

    @Test
    void otherMistakesNameTheirRemedy() {
        assertThat(gateway.client.get("/v1/nothing").error().path("code").asString())
                .isEqualTo("endpoint_not_found");
        assertThat(gateway.client.get("/v1/messages").header("allow")).isEqualTo("POST");
        assertThat(gateway.client.get("/v1/responses").status()).isEqualTo(426);
        assertThat(gateway.client.get("/v1/receipts/rcpt_0").status()).isEqualTo(404);
        assertThat(gateway.client
                        .ask(OPENAI_CHAT, "auto", false, "content-type", "text/plain")
                        .status())
                .isEqualTo(415);
        assertThat(gateway.client
                        .ask(OPENAI_CHAT, "auto", false, "x-turnout-target", "strnog")
                        .body())
                .contains("did you mean `strong`?");
    }

    @Test
    void aFeatureThatTheRouteDisclaimsIsRefusedWithAReceipt() {
        gateway.reload(TestGateway.routes(OPENAI_CHAT, "", "tool_calling = false"));
        ObjectNode body = TestClient.body(OPENAI_CHAT, "auto", false, "hi");
        body.putArray("tools")
                .addObject()
                .put("type", "function")
                .putObject("function")
                .put("name", "ls");

        TestClient.Response response = gateway.client.post("/v1/chat/completions", body);

        assertThat(response.error().path("code").asString()).isEqualTo("unsupported_capability");
        assertThat(response.receipt().outcome()).isEqualTo(Receipt.Result.REFUSED);
    }
}
