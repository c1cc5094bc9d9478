package dev.turnout.wire.internal.reply;

import static dev.turnout.wire.Format.ANTHROPIC_MESSAGES;
import static dev.turnout.wire.Format.OPENAI_CHAT;
import static dev.turnout.wire.Format.OPENAI_RESPONSES;
import static dev.turnout.wire.internal.reply.Upstream.DONE;
import static dev.turnout.wire.internal.reply.Upstream.blockStart;
import static dev.turnout.wire.internal.reply.Upstream.body;
import static dev.turnout.wire.internal.reply.Upstream.chat;
import static dev.turnout.wire.internal.reply.Upstream.delta;
import static dev.turnout.wire.internal.reply.Upstream.messages;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.wire.Format;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

class LimitsTest {
    private static final int MEBIBYTE = 1024 * 1024;

    /** Feeds the same bytes until there is an ending, and returns how many times that took. */
    private static int feedUntilRefused(Relay relay, String piece, String problem) {
        byte[] bytes = piece.getBytes(UTF_8);
        int feeds = 0;
        for (; relay.ending() == null; feeds++) {
            relay.feed(bytes);
            relay.drain();
        }
        assertThat(relay.ending()).isEqualTo(new ReplyEnding.Malformed(problem, true));
        return feeds;
    }

    private static Relay relay(Format format, boolean streams) {
        return Relay.of(format, streams, Trip.streaming(format), Trip.STAMP);
    }

    @Test
    void anOversizedEventOrBodyIsRefusedAsItPassesTheLimit() {
        String filler = "x".repeat(MEBIBYTE);
        String event = "a stream event is larger than 32 MiB";
        assertThat(feedUntilRefused(relay(OPENAI_CHAT, true), filler, event)).isEqualTo(33);
        assertThat(feedUntilRefused(relay(OPENAI_CHAT, true), "data:" + filler + "\n", event))
                .isEqualTo(32);
        assertThat(feedUntilRefused(relay(OPENAI_CHAT, false), filler, "the reply is larger than 32 MiB"))
                .isEqualTo(33);
    }

    @Test
    void anEndlessReplyIsRefused() {
        String text = chat(delta("{'content':'" + "x".repeat(MEBIBYTE) + "'}")).text();
        assertThat(feedUntilRefused(relay(OPENAI_CHAT, true), text, "the reply's content is larger than 32 MiB"))
                .isEqualTo(33);
        String block = messages(blockStart(0, "{'type':'text'}")).text();
        assertThat(feedUntilRefused(relay(ANTHROPIC_MESSAGES, true), block, "the reply has more than 10000 blocks"))
                .isEqualTo(10_001);
    }

    @ParameterizedTest
    @FieldSource("dev.turnout.wire.Formats#ALL")
    void anExcerptShortensTheReplyButNotWhatTheClientGets(Format client) {
        List<String> pieces =
                IntStream.range(0, 300).mapToObj(n -> (n + ",").repeat(250)).toList();
        String whole = String.join("", pieces);
        Upstream upstream =
                chat(Stream.concat(pieces.stream().map(piece -> delta("{'content':'" + piece + "'}")), Stream.of(DONE))
                        .toArray(String[]::new));
        Relay relay = upstream.relay(Trip.streaming(client));
        relay.keepExcerptOnly();
        Trip trip = Trip.of(relay, upstream.bytes(), Trip.streaming(client), () -> 4096);
        String excerpt = whole.substring(0, 64 * 1024) + whole.substring(whole.length() - 16 * 1024);
        assertThat(trip.reply().text()).isEqualTo(OPENAI_RESPONSES.equals(client) ? whole : excerpt);
        assertThat(trip.seen().text()).isEqualTo(whole);
    }

    @Test
    void anExcerptKeepsCallsAndSealedReasoningWhole() {
        String filler = "x".repeat(200_000);
        Upstream upstream = body(
                ANTHROPIC_MESSAGES,
                "{'content':[{'type':'thinking','thinking':'" + filler + "','signature':'S'},"
                        + "{'type':'tool_use','id':'a','name':'f','input':{'x':'" + filler + "'}}]}");
        Relay relay = upstream.relay(Trip.streaming(OPENAI_CHAT));
        relay.keepExcerptOnly();
        Message message = Trip.of(relay, upstream.bytes(), Trip.streaming(OPENAI_CHAT), () -> 4096)
                .reply()
                .message();
        assertThat(message.parts(Part.Reasoning.class).getFirst().text()).isEqualTo(filler);
        assertThat(message.parts(Part.ToolCall.class).getFirst().arguments()).contains(filler);
    }
}
