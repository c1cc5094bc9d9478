package dev.turnout.gateway;

import static dev.turnout.wire.Format.OPENAI_CHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.routing.Receipt;
import dev.turnout.wire.Format;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** With a {@code fallback_client}, nothing reaches a provider without a receipt. */
class RawCallsTest {
    @TempDir
    Path folder;

    @AutoClose
    TestGateway gateway;

    @BeforeEach
    void start() {
        gateway = TestGateway.start(folder, "fallback_client = \"fake\"\n" + TestGateway.routes(OPENAI_CHAT));
        gateway.provider.always("weak-model", TestGateway.FINE);
    }

    @ParameterizedTest
    @CsvSource({
        "/chat/completions, OPENAI_CHAT",
        "/v1/chat/completions/, OPENAI_CHAT",
        "/v1//chat/%63ompletions?api-version=1, OPENAI_CHAT",
        "/openai/deployments/x/Chat/Completions, OPENAI_CHAT",
        "/v1/v1/messages, ANTHROPIC_MESSAGES",
        "/v1/models/../messages/, ANTHROPIC_MESSAGES",
        "/responses, OPENAI_RESPONSES"
    })
    void anotherSpellingOfAModelCallIsATurn(String path, Format format) {
        TestClient.Response response = gateway.client.post(path, TestClient.body(format, "direct", false, "hello"));

        assertThat(response.receipt().routeId()).isEqualTo("direct");
        assertThat(response.receipt().costUsd()).isPositive();
        assertThat(response.json().has("choices")).isEqualTo(format.equals(OPENAI_CHAT));
    }

    @Test
    void aRawCallThatIsTurnedAwayCostsNothing() {
        TestClient.Response response =
                gateway.client.post("/v1/threads/1/messages?key=planted", "{\"input\": [1], \"model\": \"embedder\"}");

        Receipt receipt = gateway.ledger
                .receipts()
                .find(response.header("x-turnout-receipt-id"))
                .orElseThrow();
        assertThat(receipt.outcome()).isEqualTo(Receipt.Result.FAILED);
        assertThat(receipt.model()).isEqualTo("embedder");
        assertThat(receipt.costUsd()).isZero();
        assertThat(receipt.toJson()).contains("POST /v1/threads/1/messages").doesNotContain("planted");
    }
}
