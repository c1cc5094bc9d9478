package dev.turnout.wire.internal.reply;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.wire.Format;
import dev.turnout.wire.Formats;
import dev.turnout.wire.Reply;
import dev.turnout.wire.internal.ReplyShape;
import dev.turnout.wire.internal.error.ClientError;
import dev.turnout.wire.internal.error.ProviderError;
import dev.turnout.wire.internal.reply.codec.ReplyIdentity;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import java.util.stream.Stream;

/** One response carried from its first byte to the client's ending, as the engine would carry it. */
record Trip(Relay relay, ReplyShape client, String text) {
    static final ReplyIdentity STAMP = new ReplyIdentity("served-model", "attempt-1", 1_700_000_000);
    static final String RECEIPT = "{\"id\":\"rcpt_1\"}";
    static final ClientError BROKEN = new ClientError(502, "upstream_error", "upstream_error", "It broke");

    /** Every format, streamed and buffered. */
    static List<ReplyShape> clients() {
        return Formats.ALL.stream()
                .flatMap(format -> Stream.of(streaming(format), buffered(format)))
                .toList();
    }

    static ReplyShape streaming(Format format) {
        return new ReplyShape(format, true, true, Map.of());
    }

    static ReplyShape buffered(Format format) {
        return new ReplyShape(format, false, false, Map.of());
    }

    static Trip of(Upstream upstream, ReplyShape client) {
        return of(upstream, client, () -> Integer.MAX_VALUE);
    }

    static Trip of(Upstream upstream, ReplyShape client, IntSupplier readSizes) {
        return of(upstream.relay(client), upstream.bytes(), client, readSizes);
    }

    static Trip of(Relay relay, byte[] all, ReplyShape client, IntSupplier readSizes) {
        ByteArrayOutputStream sent = new ByteArrayOutputStream();

        for (int at = 0; at < all.length; ) {
            int size = Math.min(all.length - at, readSizes.getAsInt());
            relay.feed(Arrays.copyOfRange(all, at, at + size));
            sent.writeBytes(relay.drain());
            at += size;
        }
        relay.end();
        sent.writeBytes(
                relay.ending() instanceof ReplyEnding.Completed ? relay.finish(RECEIPT) : relay.fail(BROKEN, RECEIPT));
        return new Trip(relay, client, sent.toString(UTF_8));
    }

    Seen seen() {
        Seen seen = StrictClient.read(client.format(), client.stream(), text.getBytes(UTF_8));
        assertThat(seen.last().path("route").toString()).isEqualTo(RECEIPT);
        assertThat(seen.succeeded()).isEqualTo(relay.ending() instanceof ReplyEnding.Completed);
        return seen;
    }

    Reply reply() {
        assertThat(relay.ending()).isInstanceOf(ReplyEnding.Completed.class);
        return ((ReplyEnding.Completed) relay.ending()).reply();
    }

    ProviderError error() {
        assertThat(relay.ending()).isInstanceOf(ReplyEnding.Failed.class);
        return ((ReplyEnding.Failed) relay.ending()).error();
    }
}
