package dev.turnout.wire.internal.reply;

import dev.turnout.wire.Format;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.reply.event.Nodes;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * An error for a client.
 *
 * @param type shown to OpenAI clients; a Messages client gets Anthropic's type for the status
 */
public record ClientError(int status, String type, String code, String message) {
    private static final Map<Integer, String> ANTHROPIC_TYPES = Map.of(
            400, "invalid_request_error",
            401, "authentication_error",
            402, "billing_error",
            403, "permission_error",
            404, "not_found_error",
            413, "request_too_large",
            429, "rate_limit_error",
            529, "overloaded_error");

    /** An overflow, worded so that the format's clients compact their history and try again. */
    public static ClientError overflow(Format client, String providerMessage) {
        String message = Overflow.of(providerMessage).wording(client);
        return new ClientError(400, "invalid_request_error", "context_length_exceeded", message);
    }

    /** The body of an HTTP error. */
    public byte[] body(Format format, @Nullable String receiptJson) {
        return Json.MAPPER.writeValueAsBytes(Outlet.withReceipt(json(format), receiptJson));
    }

    /** The event that ends a stream for which there is no relay. */
    public byte[] event(Format format, @Nullable String receiptJson) {
        return StreamOutlet.single(format, Outlet.withReceipt(eventJson(format), receiptJson));
    }

    /** OpenAI documents a Responses error event as flat, but its SDKs raise only on a nested one, so it is both. */
    ObjectNode eventJson(Format format) {
        if (format != Format.OPENAI_RESPONSES) {
            return json(format);
        }
        return Nodes.typed("error")
                .put("code", code)
                .put("message", message)
                .putNull("param")
                .setAll(json(format));
    }

    private ObjectNode json(Format format) {
        if (format == Format.ANTHROPIC_MESSAGES) {
            String anthropicType = ANTHROPIC_TYPES.getOrDefault(status, "api_error");
            ObjectNode error = Nodes.typed(anthropicType).put("message", message);
            // Anthropic's errors have no code, but clients know a spent usage window by nothing else.
            return Nodes.typed("error").set("error", status == 402 ? error.put("code", code) : error);
        }
        return Json.object()
                .set(
                        "error",
                        Json.object().put("message", message).put("type", type).put("code", code));
    }
}
