package dev.turnout.wire.internal.reply;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.wire.Format;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.reply.event.Dialect;
import dev.turnout.wire.internal.reply.event.Identity;
import dev.turnout.wire.internal.reply.event.Nodes;
import dev.turnout.wire.internal.reply.event.OverLimit;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The outlet of a streaming client. */
final class StreamOutlet implements Outlet {
    static final int MAX_PENDING_BYTES = 4 * Json.MAX_BYTES;

    private static final byte[] DATA = "data: ".getBytes(UTF_8);
    private static final byte[] END_OF_EVENT = "\n\n".getBytes(UTF_8);
    private static final byte[] DONE = "data: [DONE]\n\n".getBytes(UTF_8);

    private final Format format;
    private final Dialect.Pulse pulse;
    private final Bytes pending = new Bytes();
    private int sequence;
    private boolean begun;

    StreamOutlet(Format format, Identity identity) {
        this.format = format;
        this.pulse = Dialects.of(format).pulse(identity);
    }

    @Override
    public void write(ObjectNode event) {
        if (pending.size() > MAX_PENDING_BYTES) {
            throw new OverLimit("the part of the stream that is held back", MAX_PENDING_BYTES);
        }
        pulse.follow(event);
        frame(format, event, sequence++, pending);
    }

    @Override
    public byte[] drain() {
        begun |= pending.size() > 0;
        return pending.take();
    }

    @Override
    public int pendingBytes() {
        return pending.size();
    }

    @Override
    public byte[] keepAlive() {
        if (!begun) {
            return single(format, pulse.event(false));
        }
        frame(format, pulse.event(true), sequence++, pending);
        return drain();
    }

    @Override
    public byte[] finish(List<ObjectNode> closing, String receiptJson) {
        Outlet.withReceipt(closing.getLast(), receiptJson);
        closing.forEach(event -> frame(format, event, sequence++, pending));
        if (format == Format.OPENAI_CHAT) {
            pending.writeBytes(DONE);
        }
        return drain();
    }

    @Override
    public byte[] fail(ClientError error, @Nullable String receiptJson) {
        frame(format, Outlet.withReceipt(error.eventJson(format), receiptJson), sequence++, pending);
        return drain();
    }

    /** The bytes of an event that belongs to no reply. */
    static byte[] single(Format format, ObjectNode event) {
        Bytes bytes = new Bytes();
        frame(format, event, 0, bytes);
        return bytes.take();
    }

    private static void frame(Format format, ObjectNode event, int sequence, Bytes to) {
        if (format == Format.OPENAI_RESPONSES) {
            event.put("sequence_number", sequence);
        }
        if (format != Format.OPENAI_CHAT) {
            to.writeBytes(("event: " + Nodes.text(event, "type") + "\n").getBytes(UTF_8));
        }
        to.writeBytes(DATA);
        to.writeBytes(Json.MAPPER.writeValueAsBytes(event));
        to.writeBytes(END_OF_EVENT);
    }
}
