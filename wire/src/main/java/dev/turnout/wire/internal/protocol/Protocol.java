package dev.turnout.wire.internal.protocol;

import dev.turnout.wire.Format;
import dev.turnout.wire.Part;
import dev.turnout.wire.internal.ReplyShape;
import dev.turnout.wire.internal.billing.ServiceTiers;
import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.reply.codec.ReplyCodec;
import dev.turnout.wire.internal.reply.codec.ReplySink;
import dev.turnout.wire.internal.request.codec.Recipient;
import dev.turnout.wire.internal.request.codec.RequestBody;
import dev.turnout.wire.internal.request.codec.RequestEncoder;
import dev.turnout.wire.internal.request.codec.RequestView;
import dev.turnout.wire.internal.request.codec.ToolNames;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * An API in which providers can be called. An implementation holds all that is known of its API, does no I/O, and is
 * registered with {@link java.util.ServiceLoader}. One that clients may speak too is a {@link ClientProtocol}.
 */
public interface Protocol {
    /** What a provider can be asked to do. */
    enum Operation {
        GENERATE,
        STREAM,
        COUNT_TOKENS,
        COMPACT,
        LIST_MODELS
    }

    /** What else sets an API's providers apart. */
    enum Trait {
        NEEDS_OUTPUT_LIMIT,
        BILLS_CACHE_WRITES,
        RATE_LIMITS_BY_MODEL
    }

    Format format();

    default boolean has(Trait trait) {
        return false;
    }

    /** The path of an operation below a provider's base path, or null if this API does not have it. */
    @Nullable
    String path(Operation operation, String basePath, String model);

    KeyHeader keyHeader();

    /**
     * How a key is sent.
     *
     * @param vendor whose credentials clients of this API send
     * @param ownHeaders the headers that no other vendor may be sent
     */
    record KeyHeader(String name, String prefix, String vendor, Set<String> ownHeaders) {}

    /** The headers that every call has. A routes file cannot set them. */
    default Map<String, String> fixedHeaders() {
        return Map.of();
    }

    /** Adds the client's headers that a call needs, given whether the client's body and credentials are passed on. */
    default void carryHeaders(
            Map<String, String> client, boolean ownBody, boolean ownCredentials, Map<String, String> call) {}

    /** Adds the fields and headers that ask for a dearer service tier. */
    default void askForTier(String tier, ObjectNode fields, Map<String, String> headers) {
        fields.put("service_tier", tier.equals(ServiceTiers.FAST) ? "priority" : tier);
    }

    RequestEncoder requestEncoder(Recipient target, ToolNames names);

    RequestBody requestBody(Node root, Recipient target);

    /** A body that is only read. */
    default RequestView requestView(Node root) {
        return requestBody(root, Recipient.any(format()));
    }

    /** The texts that identify signed reasoning, the surest first. There are none if it only looks signed. */
    List<String> signatureTexts(Node signature);

    /** The events that would have streamed a buffered reply, unknown fields included. */
    List<ObjectNode> events(ObjectNode body);

    ReplyCodec.Decoder replyDecoder(ReplySink sink, ReplyShape client);

    /** The call and the result that a block of this format alone stands for, if it has either. */
    default List<Part> toolTraffic(Node block) {
        return List.of();
    }
}
