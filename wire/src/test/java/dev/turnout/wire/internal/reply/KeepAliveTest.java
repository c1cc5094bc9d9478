package dev.turnout.wire.internal.reply;

import static dev.turnout.wire.Format.ANTHROPIC_MESSAGES;
import static dev.turnout.wire.Format.OPENAI_RESPONSES;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.wire.Format;
import dev.turnout.wire.Formats;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Role;
import dev.turnout.wire.StopReason;
import dev.turnout.wire.Usage;
import java.io.ByteArrayOutputStream;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import tools.jackson.databind.JsonNode;

class KeepAliveTest {
    private static final Reply REPLY = new Reply(
            new Message(
                    Role.ASSISTANT,
                    List.of(new Part.Reasoning("Hm", null), new Part.Text("Hi"), new Part.ToolCall("a", "f", "{}"))),
            StopReason.TOOL_CALLS,
            Usage.of(1, 1));

    @ParameterizedTest
    @FieldSource("dev.turnout.wire.Formats#ALL")
    void aKeepAliveAfterEveryEventChangesNothing(Format client) {
        for (Format provider : Formats.ALL) {
            Upstream upstream = Upstream.of(REPLY, Trip.streaming(provider));
            Relay relay = upstream.relay(Trip.streaming(client));
            ByteArrayOutputStream sent = new ByteArrayOutputStream();
            sent.writeBytes(ReplyWriter.earlyKeepAlive(client, "codex"));
            for (String event : upstream.text().split("(?<=\n\n)", -1)) {
                relay.feed(event.getBytes(UTF_8));
                sent.writeBytes(relay.drain());
                byte[] keepAlive = relay.keepAlive();
                assertThat(StrictClient.events(client, keepAlive)).hasSize(1);
                sent.writeBytes(keepAlive);
            }
            sent.writeBytes(relay.finish(Trip.RECEIPT));
            assertThat(StrictClient.read(client, true, sent.toByteArray()))
                    .usingRecursiveComparison()
                    .comparingOnlyFields("text", "reasoning", "calls", "stop")
                    .isEqualTo(upstream.toStreaming(client).seen());
        }
    }

    @ParameterizedTest
    @FieldSource("dev.turnout.wire.Formats#ALL")
    void aHeldReplyStaysHidden(Format client) {
        Relay relay = Relay.of(Reply.of("secret"), Trip.streaming(client), Trip.STAMP);
        int pending = relay.pendingBytes();
        assertThat(new String(relay.keepAlive(), UTF_8)).contains("data: ").doesNotContain("secret");
        assertThat(relay.drain()).hasSize(pending).asString(UTF_8).contains("secret");
    }

    @Test
    void aResponsesKeepAliveBetweenItemsRepeatsTheOutputSoFar() {
        Relay relay = Relay.of(REPLY, Trip.streaming(OPENAI_RESPONSES), Trip.STAMP);
        relay.drain();
        JsonNode event =
                StrictClient.events(OPENAI_RESPONSES, relay.keepAlive()).getFirst();
        assertThat(event.get("type").asString()).isEqualTo("response.in_progress");
        assertThat(event.at("/response/output").size()).isEqualTo(3);
    }

    @Test
    void onlyCodexIsToldOfAResponseThatDoesNotExistYet() {
        assertThat(ReplyWriter.earlyKeepAlive(OPENAI_RESPONSES, "codex_exec/0.177.3"))
                .asString(UTF_8)
                .startsWith("event: response.created");
        assertThat(ReplyWriter.earlyKeepAlive(OPENAI_RESPONSES, "OpenAI/Python 3.76.1"))
                .asString(UTF_8)
                .startsWith(":");
        assertThat(ReplyWriter.earlyKeepAlive(ANTHROPIC_MESSAGES, null))
                .asString(UTF_8)
                .startsWith("event: ping");
    }
}
