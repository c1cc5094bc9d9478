package dev.turnout.wire.internal.reply;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.wire.Format;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.error.ClientError;
import dev.turnout.wire.internal.error.ContextOverflow;
import dev.turnout.wire.internal.protocol.ClientProtocol;
import dev.turnout.wire.internal.protocol.Protocols;
import dev.turnout.wire.internal.reply.codec.ReplyCodec;
import dev.turnout.wire.internal.reply.codec.ReplyIdentity;
import dev.turnout.wire.internal.reply.codec.TooLargeException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.util.RawValue;

/** Turns the events that a client is due into the bytes that it asked for: a stream, or one body. */
public final class ReplyWriter {
    static final String RECEIPT_FIELD = "route";
    static final int MAX_PENDING_BYTES = 4 * Json.MAX_BYTES;

    private static final ReplyIdentity UNDECIDED = new ReplyIdentity("", "undecided", 0);
    private static final byte[] DATA = "data: ".getBytes(UTF_8);
    private static final byte[] END_OF_EVENT = "\n\n".getBytes(UTF_8);

    private final ClientProtocol protocol;
    private final ReplyCodec.Framing framing;

    /** Null for a stream. */
    private final ReplyCodec.@Nullable Assembler assembler;

    private final ByteSink pending = new ByteSink();
    private int sequence;
    private boolean begun;

    ReplyWriter(Format format, boolean stream, ReplyIdentity identity) {
        this.protocol = Protocols.ofClient(format);
        this.framing = protocol.framing(identity);
        this.assembler = stream ? null : protocol.replyAssembler();
    }

    /** The body of an HTTP error. */
    public static byte[] errorBody(Format format, ClientError error, @Nullable String receiptJson) {
        return new ReplyWriter(format, false, UNDECIDED).fail(error, receiptJson);
    }

    /** The event that ends a stream in which no reply has begun. */
    public static byte[] errorEvent(Format format, ClientError error, @Nullable String receiptJson) {
        return new ReplyWriter(format, true, UNDECIDED).fail(error, receiptJson);
    }

    /** An overflow, worded so that the format's clients compact their history and try again. */
    public static ClientError overflow(Format format, String providerMessage) {
        return new ClientError(
                400,
                "invalid_request_error",
                "context_length_exceeded",
                Protocols.ofClient(format).overflowMessage(ContextOverflow.of(providerMessage)));
    }

    /** Keeps a client waiting while its model is not yet known. Codex gives up on mere comments after five minutes. */
    public static byte[] earlyKeepAlive(Format format, String userAgent) {
        return Protocols.ofClient(format).takesEarlyKeepAlive(userAgent)
                ? new ReplyWriter(format, true, UNDECIDED).keepAlive()
                : ": waiting\n\n".getBytes(UTF_8);
    }

    void write(ObjectNode event) {
        if (assembler != null) {
            assembler.add(event);
            return;
        }
        checkRoom();
        framing.follow(event);
        frame(event, sequence++, pending);
    }

    void write(EventTemplate event, List<String> values) {
        checkRoom();
        sequence++;
        event.write(values, pending);
    }

    int eventsWritten() {
        return sequence;
    }

    /** A template of what has been written since so many bytes were pending. */
    @Nullable
    EventTemplate templateSince(int start, List<String> keys) {
        return EventTemplate.of(pending.since(start), keys);
    }

    private void checkRoom() {
        if (pending.size() > MAX_PENDING_BYTES) {
            throw new TooLargeException("the part of the stream that is held back", MAX_PENDING_BYTES);
        }
    }

    byte[] drain() {
        begun |= pending.size() > 0;
        return pending.take();
    }

    int pendingBytes() {
        return pending.size();
    }

    /** Whether the client is sent the whole reply at the end. */
    boolean holdsWholeReply() {
        return assembler != null || framing.repeatsReply();
    }

    byte[] keepAlive() {
        ByteSink alone = new ByteSink();
        if (assembler == null) {
            frame(framing.keepAlive(begun), begun ? sequence++ : 0, begun ? pending : alone);
        }
        return begun ? drain() : alone.take();
    }

    /** All remaining bytes of a reply that ends with these events. */
    byte[] finish(List<ObjectNode> closing, String receiptJson) {
        if (assembler != null) {
            closing.forEach(assembler::add);
            return Json.MAPPER.writeValueAsBytes(withReceipt(assembler.body(), receiptJson));
        }
        withReceipt(closing.getLast(), receiptJson);
        closing.forEach(event -> frame(event, sequence++, pending));
        pending.writeBytes(framing.trailer().getBytes(UTF_8));
        return drain();
    }

    /** All remaining bytes of a reply that ends in an error. */
    byte[] fail(ClientError error, @Nullable String receiptJson) {
        if (assembler != null) {
            return Json.MAPPER.writeValueAsBytes(withReceipt(protocol.errorBody(error), receiptJson));
        }
        frame(withReceipt(protocol.errorEvent(error), receiptJson), sequence++, pending);
        return drain();
    }

    private void frame(ObjectNode event, int number, ByteSink to) {
        String label = framing.label(event, number);
        if (label != null) {
            to.writeBytes(("event: " + label + "\n").getBytes(UTF_8));
        }
        to.writeBytes(DATA);
        to.writeBytes(Json.MAPPER.writeValueAsBytes(event));
        to.writeBytes(END_OF_EVENT);
    }

    /** JSON has line breaks only between tokens, and one inside an event would end its data line. */
    private static ObjectNode withReceipt(ObjectNode json, @Nullable String receiptJson) {
        return receiptJson == null
                ? json
                : json.putRawValue(
                        RECEIPT_FIELD,
                        new RawValue(receiptJson.replace('\n', ' ').replace('\r', ' ')));
    }
}
