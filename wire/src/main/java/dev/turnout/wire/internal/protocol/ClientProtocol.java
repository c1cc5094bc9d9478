package dev.turnout.wire.internal.protocol;

import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.ReplyShape;
import dev.turnout.wire.internal.error.ClientError;
import dev.turnout.wire.internal.error.ContextOverflow;
import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.reply.codec.ReplyCodec;
import dev.turnout.wire.internal.reply.codec.ReplyIdentity;
import dev.turnout.wire.internal.request.codec.RequestDecoder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** An API that the gateway serves to clients too. */
public interface ClientProtocol extends Protocol {
    RequestDecoder requestDecoder(Node body);

    ReplyCodec.Encoder replyEncoder(ReplyIdentity identity, ReplyShape client, Consumer<ObjectNode> out);

    ReplyCodec.Assembler replyAssembler();

    ReplyCodec.Framing framing(ReplyIdentity identity);

    /** Whether this client accepts the framing's keep-alive event before its reply has begun. */
    default boolean takesEarlyKeepAlive(String userAgent) {
        return true;
    }

    ObjectNode errorBody(ClientError error);

    default ObjectNode errorEvent(ClientError error) {
        return errorBody(error);
    }

    /** The words on which this API's clients compact their history and try again. */
    String overflowMessage(ContextOverflow overflow);

    /** The answer to a request to count tokens. */
    default ObjectNode tokenCount(long tokens) {
        return Json.object().put("input_tokens", tokens);
    }

    /** Where the gateway offers an operation, or null if it does not. */
    default @Nullable String servedPath(Operation operation) {
        return path(operation, "/v1", "");
    }
}
