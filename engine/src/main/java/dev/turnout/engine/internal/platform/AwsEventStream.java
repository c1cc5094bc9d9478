package dev.turnout.engine.internal.platform;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.wire.internal.Json;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.ByteArrayOutputStream;
import java.util.Base64;
import java.util.function.UnaryOperator;
import software.amazon.awssdk.eventstream.HeaderValue;
import software.amazon.awssdk.eventstream.Message;
import tools.jackson.databind.JsonNode;

/** Turns one response's binary event stream into server-sent events. A frame that is broken becomes an error event. */
final class AwsEventStream implements UnaryOperator<byte[]> {
    /** The limit of AWS's format. */
    private static final int LONGEST_FRAME = 24 << 20;

    private final ByteBuf pending = Unpooled.buffer();

    @Override
    public byte[] apply(byte[] bytes) {
        ByteArrayOutputStream events = new ByteArrayOutputStream();
        pending.writeBytes(bytes);
        try {
            while (pending.readableBytes() >= Integer.BYTES
                    && Math.clamp(pending.getInt(pending.readerIndex()), 0, LONGEST_FRAME) <= pending.readableBytes()) {
                Message frame = Message.decode(
                        pending.readSlice(pending.getInt(pending.readerIndex())).nioBuffer());
                JsonNode payload = Json.MAPPER.readTree(frame.getPayload());
                HeaderValue exception = frame.getHeaders()
                        .getOrDefault(":exception-type", frame.getHeaders().get(":error-code"));
                events.writeBytes(
                        exception == null
                                ? event(Json.MAPPER.readTree(Base64.getDecoder()
                                        .decode(payload.path("bytes").asString(""))))
                                : error(
                                        exception.getString(),
                                        payload.path("message").asString("")));
            }
        } catch (RuntimeException broken) {
            events.writeBytes(error("api_error", "the event stream is broken"));
        }
        pending.discardSomeReadBytes();
        return events.toByteArray();
    }

    private static byte[] error(String type, String message) {
        return event(Json.object()
                .put("type", "error")
                .set("error", Json.object().put("type", type).put("message", message)));
    }

    private static byte[] event(JsonNode json) {
        return ("data: " + json + "\n\n").getBytes(UTF_8);
    }
}
