package dev.turnout.delegation.internal.mcp;

import dev.turnout.wire.internal.Json;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.json.jackson3.JacksonMcpJsonMapper;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpStreamableServerTransport;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import tools.jackson.databind.node.ObjectNode;

/** JSON-RPC messages as text, for both transports. */
final class Rpc {
    static final McpJsonMapper JSON = new JacksonMcpJsonMapper(Json.MAPPER);

    static final String NOT_A_MESSAGE =
            error(null, McpSchema.ErrorCodes.PARSE_ERROR, "not a JSON-RPC message; send one JSON object at a time");

    static final String TOO_LARGE = error(
            null,
            McpSchema.ErrorCodes.INVALID_REQUEST,
            "the message is larger than " + (Json.MAX_BYTES >> 20) + " MiB; name files by their paths");

    private Rpc() {}

    static Optional<McpSchema.JSONRPCMessage> read(String text) {
        try {
            return Optional.of(McpSchema.deserializeJsonRpcMessage(JSON, text));
        } catch (IOException | RuntimeException e) {
            return Optional.empty();
        }
    }

    static String error(@Nullable Object id, int code, String message) {
        ObjectNode response = Json.object().put("jsonrpc", McpSchema.JSONRPC_VERSION);
        response.putPOJO("id", id).putObject("error").put("code", code).put("message", message);
        return Json.MAPPER.writeValueAsString(response);
    }

    static String result(Object id, Object result) {
        return Json.MAPPER.writeValueAsString(McpSchema.JSONRPCResponse.result(id, result));
    }

    /** Where the SDK sends one request's notices and then its response, each as one line of text. */
    record Channel(Consumer<String> out) implements McpStreamableServerTransport {
        @Override
        public Mono<Void> sendMessage(McpSchema.JSONRPCMessage message, @Nullable String eventId) {
            return sendMessage(message);
        }

        @Override
        public Mono<Void> sendMessage(McpSchema.JSONRPCMessage message) {
            return Mono.fromRunnable(() -> out.accept(Json.MAPPER.writeValueAsString(message)));
        }

        @Override
        public <T> T unmarshalFrom(Object data, TypeRef<T> type) {
            return JSON.convertValue(data, type);
        }

        @Override
        public Mono<Void> closeGracefully() {
            return Mono.empty();
        }
    }
}
