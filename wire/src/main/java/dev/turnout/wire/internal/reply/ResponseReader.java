package dev.turnout.wire.internal.reply;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.wire.internal.HeapEstimate;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.WireException;
import dev.turnout.wire.internal.json.JsonFields;
import dev.turnout.wire.internal.json.JsonProgress;
import dev.turnout.wire.internal.protocol.Protocol;
import dev.turnout.wire.internal.reply.codec.ReplyCodec;
import dev.turnout.wire.internal.reply.codec.TooLargeException;
import java.util.Arrays;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Turns the bytes of an upstream response, streamed or buffered, into events for its decoder. */
final class ResponseReader {
    /** Events wrap each token in a few hundred bytes, so a stream is allowed far more than its content. */
    static final long MAX_STREAM_BYTES = 8L * Json.MAX_BYTES;

    /** An event that needs less heap than this is an ordinary delta, of which only the text is kept. */
    private static final int SMALL_EVENT_HEAP_BYTES = 16 * 1024;

    private static final byte[] DONE = "[DONE]".getBytes(UTF_8);
    private static final Set<String> HEARTBEATS = Set.of("ping", "keepalive", "keep-alive", "heartbeat");

    private final Protocol protocol;
    private final ReplyCodec.Decoder decoder;
    private final Consumer<JsonNode> onError;
    private final @Nullable EventStreamParser parser;
    private final ByteSink body = new ByteSink();
    private final BooleanSupplier ended;
    private final @Nullable TextForwarder forwarder;
    private final HeapEstimate bodyEstimate = new HeapEstimate();
    private long largeEventsHeapBytes;
    private long allEventsHeapBytes;
    private long received;
    private boolean closed;

    ResponseReader(
            Protocol protocol,
            boolean streams,
            ReplyCodec.Decoder decoder,
            Consumer<JsonNode> onError,
            BooleanSupplier ended,
            @Nullable TextForwarder forwarder) {
        this.forwarder = forwarder;
        this.protocol = protocol;
        this.decoder = decoder;
        this.onError = onError;
        this.ended = ended;
        this.parser = streams ? new EventStreamParser(this::onEvent) : null;
    }

    void feed(byte[] bytes) {
        received += bytes.length;
        long limit = parser == null ? Json.MAX_BYTES : MAX_STREAM_BYTES;
        if (received > limit) {
            throw new TooLargeException(parser == null ? "the reply" : "the stream", limit);
        }
        if (parser == null) {
            body.writeBytes(bytes);
            bodyEstimate.add(bytes, 0, bytes.length);
        } else {
            parser.feed(bytes);
        }
    }

    /** The heap that the unparsed bytes need, and the events that may have been kept whole. */
    long heapBytes(boolean keepsEveryEvent) {
        if (parser == null) {
            return bodyEstimate.bytes();
        }
        return parser.eventHeapBytes() + (keepsEveryEvent ? allEventsHeapBytes : largeEventsHeapBytes);
    }

    /** Reads what is left. If that gives no ending, the response was cut. */
    void close() {
        closed = true;
        if (parser == null) {
            readBody(body.take());
            return;
        }
        parser.flush();
        if (!ended.getAsBoolean()) {
            decoder.exhausted(false);
        }
    }

    private void readBody(byte[] bytes) {
        if (!(Json.parse(bytes) instanceof ObjectNode object)) {
            if (isUnfinished(new String(bytes, UTF_8).strip())) {
                return;
            }
            throw new WireException("the reply is not a JSON object, or is nested too deeply");
        }
        tidy(object);
        for (ObjectNode event : protocol.events(object)) {
            decoder.read(event);
        }
        if (!ended.getAsBoolean()) {
            decoder.exhausted(true);
        }
    }

    private boolean onEvent(String name, byte[] data) {
        if (Arrays.equals(data, 0, Math.min(data.length, DONE.length), DONE, 0, DONE.length)) {
            decoder.exhausted(true);
            return !ended.getAsBoolean();
        }
        if (forwarder != null && forwarder.forward(name, data)) {
            return true;
        }
        long heapBytes = new HeapEstimate().add(data, 0, data.length).bytes();
        allEventsHeapBytes += heapBytes;
        largeEventsHeapBytes += heapBytes < SMALL_EVENT_HEAP_BYTES ? 0 : heapBytes;
        JsonNode event = Json.parse(data);
        if (name.equals("error") && (event != null || !closed)) {
            onError.accept(event != null ? event : Json.object().put("message", new String(data, UTF_8)));
        } else if (event instanceof ObjectNode object) {
            if (!name.isEmpty() && !name.equals("message") && !object.has("type")) {
                object.put("type", name);
            }
            tidy(object);
            if (forwarder == null) {
                decoder.read(object);
            } else {
                forwarder.decode(name, data, object, decoder);
            }
        } else if (!closed && !HEARTBEATS.contains(name) && (event == null || !event.isMissingNode())) {
            throw new WireException("a stream event is not a JSON object, or is nested too deeply");
        }
        return !ended.getAsBoolean();
    }

    private static boolean isUnfinished(String body) {
        JsonProgress progress = new JsonProgress();
        progress.add(body);
        return body.isEmpty() || (body.startsWith("{") && !progress.closed());
    }

    /** Drops another gateway's receipt, and an empty error, on which JavaScript clients would raise. */
    private static void tidy(ObjectNode json) {
        json.remove(ReplyWriter.RECEIPT_FIELD);
        JsonNode error = json.get("error");
        if (error != null && !(JsonFields.present(error) && error.booleanValue(true))) {
            json.putNull("error");
        }
    }
}
