package dev.turnout.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FaultsTest {
    private static final Map<Api, String> ENDINGS =
            Map.of(Api.CHAT, "[DONE]", Api.RESPONSES, "response.completed", Api.MESSAGES, "message_stop");
    private static final FakeReply WORDS = FakeReply.text("alpha beta gamma");

    private final FakeProvider provider = FakeProvider.start();
    private final Client client = new Client(provider);

    @AfterEach
    void leavesNothingOpen() {
        provider.awaitIdle();
        client.close();
    }

    @ParameterizedTest
    @EnumSource
    void aCutClosesTheSocketAfterTheCountedDeltas(Api api) throws Exception {
        provider.always("m", WORDS.cutAfter(2));

        assertThatThrownBy(() -> client.ask(api, true)).isInstanceOf(IOException.class);
        assertThatThrownBy(() -> client.ask(api, false)).isInstanceOf(IOException.class);
        long cut = provider.takeRequest().bytesSent();
        provider.always("m", WORDS.endAfter(2));
        assertThat(client.ask(api, true).body()).hasSize((int) cut);
        assertThat(provider.disconnects()).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void aCleanEndLacksTheTerminalEvent(Api api) throws Exception {
        provider.enqueue("m", WORDS.endAfter(0), WORDS.endAfter(2), WORDS.endAfter(99), WORDS);

        assertThat(client.ask(api, true).body()).isNotEmpty().doesNotContain("alpha");
        assertThat(client.ask(api, true).body()).contains("beta").doesNotContain("gamma");
        assertThat(client.ask(api, true).body()).contains("gamma").doesNotContain(ENDINGS.get(api));
        assertThat(client.ask(api, true).body()).contains(ENDINGS.get(api));
    }

    @ParameterizedTest
    @EnumSource
    void anErrorEventEndsTheStream(Api api) throws Exception {
        provider.always("m", WORDS.errorAfter(1, FakeError.of(529, "Overloaded")));

        HttpResponse<String> streamed = client.ask(api, true);

        assertThat(streamed.statusCode()).isEqualTo(200);
        assertThat(streamed.body()).contains("alpha").doesNotContain("beta", ENDINGS.get(api));
        assertThat(Client.events(streamed.body()).getLast().at("/error/message").asString())
                .isEqualTo("Overloaded");
        assertThat(client.ask(api, false).statusCode()).isEqualTo(529);
    }

    @Test
    void aStallBeforeHeadersHoldsUntilTheGateOpens() throws Exception {
        Gate gate = new Gate();
        provider.enqueue("m", WORDS.stall(gate));

        var answer = client.http()
                .sendAsync(client.request("/messages", Client.hello(Api.MESSAGES, false)), BodyHandlers.ofString());
        gate.awaitArrival();

        assertThat(provider.takeRequest().bytesSent()).isZero();
        assertThat(provider.openExchanges()).isOne();
        assertThat(provider.openConnections()).isOne();
        gate.open();
        assertThat(answer.get().body()).contains("alpha beta gamma");
    }

    @ParameterizedTest
    @EnumSource
    void aStalledStreamGoesOnWhenTheGateOpens(Api api) throws Exception {
        Gate gate = new Gate();
        provider.enqueue("m", WORDS.stallAfter(1, gate));

        try (InputStream stream = client.open(api)) {
            gate.awaitArrival();
            byte[] head = stream.readNBytes((int) provider.takeRequest().bytesSent());
            assertThat(new String(head, UTF_8)).contains("alpha").doesNotContain("beta");
            gate.open();
            assertThat(new String(stream.readAllBytes(), UTF_8)).contains("beta", ENDINGS.get(api));
        }
    }

    @Test
    void seesAClientLeaveDuringAStallOrADelay() throws Exception {
        provider.enqueue("m", WORDS.stallAfter(1, new Gate()), WORDS.pace(Duration.ofHours(1)));

        for (int i = 0; i < 2; i++) {
            client.open(Api.CHAT).close();
            provider.takeRequest().awaitDisconnect();
        }

        provider.awaitNoConnections();
        assertThat(provider.disconnects()).isEqualTo(2);
    }

    @Test
    void aClientThatStaysIsNoDisconnect() throws Exception {
        provider.enqueue("m", WORDS.delay(Duration.ofMillis(1)).pace(Duration.ofMillis(1)));

        assertThat(client.ask(Api.CHAT, true).body()).endsWith("[DONE]\n\n");

        assertThatThrownBy(provider.takeRequest()::awaitDisconnect).hasMessageContaining("stayed");
    }

    @Test
    void aLongStreamIsWrittenOnlyAsFastAsItIsRead() throws Exception {
        provider.enqueue("m", FakeReply.repeat("x".repeat(10_000), Integer.MAX_VALUE), WORDS);

        try (InputStream stream = client.open(Api.MESSAGES)) {
            assertThat(stream.readNBytes(1 << 20)).hasSize(1 << 20);
            assertThat(client.ask(Api.CHAT, false).statusCode()).isEqualTo(200);
            assertThat(provider.takeRequest().bytesSent()).isLessThan(64 << 20);
        }
    }

    @Test
    void hangsUpWithoutAByte() {
        provider.enqueue("m", FakeReply.hangUp());

        assertThatThrownBy(() -> client.open(Api.CHAT).transferTo(OutputStream.nullOutputStream()))
                .isInstanceOf(IOException.class);
        assertThat(provider.billed()).isEqualTo(FakeUsage.ZERO);
    }

    @Test
    void rawBytesPassUntouched() throws Exception {
        List<byte[]> euro = List.of(new byte[] {(byte) 0xE2, (byte) 0x82}, new byte[] {(byte) 0xAC});
        provider.enqueue("m", FakeReply.raw(200, "text/event-stream", euro));

        ByteArrayOutputStream received = new ByteArrayOutputStream();
        client.open(Api.CHAT).transferTo(received);

        assertThat(received.toString(UTF_8)).isEqualTo("€");
    }
}
