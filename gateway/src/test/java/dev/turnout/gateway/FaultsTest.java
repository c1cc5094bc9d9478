package dev.turnout.gateway;

import static dev.turnout.gateway.TestGateway.FINE;
import static dev.turnout.wire.Format.ANTHROPIC_MESSAGES;
import static dev.turnout.wire.Format.OPENAI_CHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.gateway.internal.ServerOptions;
import dev.turnout.gateway.internal.turn.ClientTimeouts;
import dev.turnout.routing.Receipt;
import dev.turnout.testkit.Api;
import dev.turnout.testkit.FakeError;
import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.Gate;
import dev.turnout.testkit.ReceivedRequest;
import dev.turnout.wire.Format;
import dev.turnout.wire.Formats;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;

class FaultsTest {

    static final FakeReply DOWN = FakeReply.error(503, "down").header("retry-after-ms", "1");
    static final String WITH_SPARE = "fallbacks = [\"strong\"]";

    @TempDir
    Path folder;

    @AutoClose
    TestGateway gateway;

    private void start(Format provider, String clientKeys, String routeKeys) {
        gateway = TestGateway.start(folder, TestGateway.routes(provider, clientKeys, routeKeys));
        gateway.provider.otherwise(request -> FINE);
    }

    private TestClient.Response ask() {
        return gateway.client.ask(OPENAI_CHAT, "direct", false);
    }

    @ParameterizedTest
    @CsvSource({"timeout_ms, 504", "idle_timeout_ms, 200"})
    void silenceFallsBackButADeadlineDoesNot(String key, int status) {
        start(OPENAI_CHAT, "", WITH_SPARE);
        gateway.reload(TestGateway.routes(OPENAI_CHAT, "", WITH_SPARE)
                        .replace("\"weak-model\", llm_client = \"fake\"", "\"weak-model\", llm_client = \"hasty\"")
                + "[llm_clients.hasty]\nformat = \"openai_chat\"\nbase_url = \"BASE_URL\"\napi_key_env = \"PROVIDER_KEY\"\n"
                + key + " = 50");
        gateway.provider.always("weak-model", FINE.stall(new Gate()));

        TestClient.Response response = ask();

        assertThat(response.status()).isEqualTo(status);
        assertThat(response.receipt().calls().getFirst().error()).isEqualTo("upstream_timeout");
    }

    @ParameterizedTest
    @FieldSource("dev.turnout.wire.Formats#ALL")
    void aStreamThatFailsBeforeOutputFallsBackAndAfterOutputEndsInAnError(Format provider) {
        start(provider, "max_retries = 0\nfailure_cooldown_ms = 0", WITH_SPARE);
        FakeReply words = FakeReply.text("one two three");
        FakeError overloaded = FakeError.of(500, "overloaded");
        for (Format client : Formats.ALL) {
            for (int n : new int[] {0, 2}) {
                for (FakeReply fault : List.of(words.cutAfter(n), words.endAfter(n), words.errorAfter(n, overloaded))) {
                    gateway.provider.enqueue("weak-model", fault);

                    TestClient.Response response = gateway.client.ask(client, "direct", true);

                    assertThat(response.status()).isEqualTo(200);
                    assertThat(response.receipt().label()).isEqualTo(n == 0 ? "strong" : "weak");
                    assertThat(response.json().hasNonNull("error"))
                            .as(response.body())
                            .isEqualTo(n > 0);
                    assertThat(Stream.of("[DONE]", "message_stop", "response.completed")
                                    .anyMatch(response.body()::contains))
                            .isEqualTo(n == 0);
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"200000, 200", "8000, 400"})
    void anOverflowGoesOnlyToATargetThatIsLarger(int spareWindow, int status) {
        start(OPENAI_CHAT, "", "");
        gateway.reload(TestGateway.routes(OPENAI_CHAT, "", WITH_SPARE)
                .replace("\"weak-model\",", "\"weak-model\", context_window = 8000,")
                .replace("\"strong-model\",", "\"strong-model\", context_window = " + spareWindow + ","));
        gateway.provider.always("weak-model", FakeReply.error(FakeError.overflow(Api.CHAT, 9000, 8000)));

        TestClient.Response response = gateway.client.ask(ANTHROPIC_MESSAGES, "direct", true);

        assertThat(response.status()).isEqualTo(status);
        assertThat(response.body()).contains(status == 200 ? "fine" : "prompt is too long: 9000 tokens > 8000 maximum");
        assertThat(gateway.provider.requests("weak-model")).hasSize(1);
    }

    @Test
    void anEmptyListOfFallbacksMeansNone() {
        start(OPENAI_CHAT, "", "fallbacks = []");
        gateway.provider.always("weak-model", FakeReply.error(FakeError.overflow(Api.CHAT, 9000, 8000)));

        assertThat(gateway.client
                        .ask(OPENAI_CHAT, "auto", false)
                        .error()
                        .path("code")
                        .asString())
                .isEqualTo("context_length_exceeded");
    }

    @ParameterizedTest
    @CsvSource({"silent, false", "silent, true", "streaming, true", "waiting, true"})
    void aClientThatLeavesCancelsTheCallAndHarmsNobody(String state, boolean stream) throws Exception {
        start(OPENAI_CHAT, state.equals("waiting") ? "failure_cooldown_ms = 0" : "", WITH_SPARE);
        Gate never = new Gate();
        gateway.provider.enqueue(
                "weak-model",
                switch (state) {
                    case "silent" -> FINE.stall(never);
                    case "streaming" -> FakeReply.text("one two three").stallAfter(1, never);
                    default -> FakeReply.error(429, "wait").header("retry-after", "59");
                });
        try (RawClient raw = new RawClient(gateway.origin).post(OPENAI_CHAT, "direct", stream)) {
            gateway.provider.awaitRequests(1);
            if (state.equals("streaming")) {
                raw.readUntil("one");
            }
        }

        assertThat(gateway.takeReceipt().outcome()).isEqualTo(Receipt.Result.CANCELLED);
        gateway.provider.awaitIdle();
        assertThat(gateway.provider.requestCount()).isEqualTo(1);
        assertThat(ask().receipt().label()).isEqualTo("weak");
    }

    @Test
    void aClientThatStopsReadingHoldsUpOnlyItsOwnProviderUntilItIsDropped() throws Exception {
        ClientTimeouts impatient = new ClientTimeouts(
                Duration.ofMinutes(2), Duration.ofMillis(50), Duration.ofMillis(500), Duration.ofMinutes(1));
        gateway = new TestGateway(
                folder,
                FakeProvider.start(),
                TestGateway.routes(OPENAI_CHAT),
                Map.of(),
                ServerOptions.local(impatient));
        gateway.provider.enqueue("weak-model", FakeReply.repeat("x".repeat(1000), 1_000_000), FINE);
        try (RawClient raw = new RawClient(gateway.origin).post(OPENAI_CHAT, "direct", true)) {
            raw.readUntil("xxx");
            ReceivedRequest endless = gateway.provider.takeRequest();

            assertThat(ask().status()).isEqualTo(200);
            endless.awaitDisconnect();
            assertThat(endless.bytesSent())
                    .as("what the sockets can hold, of a gigabyte")
                    .isLessThan(64 << 20);
        }
    }

    @ParameterizedTest
    @CsvSource({"ANTHROPIC_MESSAGES, event: ping, message_stop", "OPENAI_CHAT, text/event-stream, [DONE]"})
    void aLongWaitIsKeptAliveAndCanStillFallBack(Format client, String sign, String end) throws IOException {
        ClientTimeouts eager = new ClientTimeouts(
                Duration.ofMillis(10), Duration.ofMillis(10), Duration.ofMinutes(1), Duration.ofMinutes(1));
        gateway = new TestGateway(
                folder,
                FakeProvider.start(),
                TestGateway.routes(OPENAI_CHAT, "max_retries = 0", WITH_SPARE),
                Map.of(),
                ServerOptions.local(eager));
        Gate gate = new Gate();
        gateway.provider.always("weak-model", DOWN.stall(gate)).always("strong-model", FINE);
        try (RawClient raw = new RawClient(gateway.origin).post(client, "direct", true)) {
            assertThat(raw.readUntil(sign)).startsWith("HTTP/1.1 200").contains("x-turnout-receipt-id");
            gate.open();

            assertThat(raw.readUntil(end)).contains("fine", "strong-model");
        }
    }
}
