package dev.turnout.wire.internal.protocol.messages;

import dev.turnout.wire.Format;
import dev.turnout.wire.Part;
import dev.turnout.wire.StopReason;
import dev.turnout.wire.internal.ReplyShape;
import dev.turnout.wire.internal.WireException;
import dev.turnout.wire.internal.error.ClientError;
import dev.turnout.wire.internal.error.ContextOverflow;
import dev.turnout.wire.internal.json.JsonFields;
import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.protocol.ClientProtocol;
import dev.turnout.wire.internal.reply.codec.ReplyCodec;
import dev.turnout.wire.internal.reply.codec.ReplyIdentity;
import dev.turnout.wire.internal.reply.codec.ReplySink;
import dev.turnout.wire.internal.request.codec.Recipient;
import dev.turnout.wire.internal.request.codec.RequestBody;
import dev.turnout.wire.internal.request.codec.RequestDecoder;
import dev.turnout.wire.internal.request.codec.RequestEncoder;
import dev.turnout.wire.internal.request.codec.ToolNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Anthropic Messages. */
public final class MessagesProtocol implements ClientProtocol {
    static final String ID_PREFIX = "msg_";
    static final String BROKEN_INPUT = "a tool call's arguments are not a JSON object";

    private static final String BETAS = "anthropic-beta";
    private static final KeyHeader KEY = new KeyHeader("x-api-key", "", "Anthropic", Set.of("x-api-key", BETAS));
    private static final Map<Integer, String> ERROR_TYPES = Map.of(
            400,
            "invalid_request_error",
            401,
            "authentication_error",
            402,
            "billing_error",
            403,
            "permission_error",
            404,
            "not_found_error",
            413,
            "request_too_large",
            429,
            "rate_limit_error",
            529,
            "overloaded_error");

    @Override
    public Format format() {
        return Format.ANTHROPIC_MESSAGES;
    }

    @Override
    public boolean has(Trait trait) {
        return Set.of(Trait.NEEDS_OUTPUT_LIMIT, Trait.BILLS_CACHE_WRITES, Trait.RATE_LIMITS_BY_MODEL)
                .contains(trait);
    }

    @Override
    public @Nullable String path(Operation operation, String basePath, String model) {
        String base = basePath.endsWith("/v1") ? basePath : basePath + "/v1";
        return switch (operation) {
            case GENERATE, STREAM -> base + "/messages";
            case COUNT_TOKENS -> base + "/messages/count_tokens";
            case LIST_MODELS -> base + "/models";
            case COMPACT -> null;
        };
    }

    @Override
    public KeyHeader keyHeader() {
        return KEY;
    }

    @Override
    public Map<String, String> fixedHeaders() {
        return Map.of("anthropic-version", "2023-06-01");
    }

    /** A body that is forwarded as it came needs the flags that unlock its fields. OAuth's flag goes with its token. */
    @Override
    public void carryHeaders(
            Map<String, String> client, boolean ownBody, boolean ownCredentials, Map<String, String> call) {
        String betas = Stream.concat(
                        flags(client).filter(flag -> flag.startsWith("oauth-") ? ownCredentials : ownBody), flags(call))
                .distinct()
                .collect(Collectors.joining(","));
        if (!betas.isEmpty()) {
            call.put(BETAS, betas);
        }
    }

    private static Stream<String> flags(Map<String, String> headers) {
        return Stream.of(headers.getOrDefault(BETAS, "").split(","))
                .map(String::strip)
                .filter(flag -> !flag.isEmpty());
    }

    @Override
    public void askForTier(String tier, ObjectNode fields, Map<String, String> headers) {
        fields.put("speed", "fast");
        headers.merge(BETAS, "fast-mode-2026-02-01", (others, flag) -> others + "," + flag);
    }

    @Override
    public RequestDecoder requestDecoder(Node body) {
        return new MessagesRequestDecoder(body);
    }

    @Override
    public RequestEncoder requestEncoder(Recipient target, ToolNames names) {
        return new MessagesRequestEncoder(target, names);
    }

    @Override
    public RequestBody requestBody(Node root, Recipient target) {
        return new MessagesRequestBody(root, target);
    }

    @Override
    public List<String> signatureTexts(Node signature) {
        return signature.findTexts(Set.of("signature", "data"));
    }

    @Override
    public ObjectNode errorBody(ClientError error) {
        ObjectNode inner = JsonFields.typed(ERROR_TYPES.getOrDefault(error.status(), "api_error"))
                .put("message", error.message());
        // Anthropic's errors have no code, but clients know a spent usage window by nothing else.
        return JsonFields.typed("error").set("error", error.status() == 402 ? inner.put("code", error.code()) : inner);
    }

    @Override
    public String overflowMessage(ContextOverflow overflow) {
        boolean counted = overflow.requested() != null && overflow.limit() != null;
        return overflow.worded(
                "prompt is too long",
                counted ? ": " + overflow.requested() + " tokens > " + overflow.limit() + " maximum" : "");
    }

    @Override
    public List<ObjectNode> events(ObjectNode body) {
        if (JsonFields.present(body.path("error"))) {
            return List.of(body.put("type", "error"));
        }
        if (!body.path("content").isArray()) {
            throw new WireException("the reply has no content");
        }
        ObjectNode end = JsonFields.typed("message_delta");
        end.set("delta", JsonFields.copy(body).retain("stop_reason", "stop_sequence", "stop_details"));
        end.set("usage", JsonFields.child(body, "usage").deepCopy());
        // The decoder streams whatever content an opening event holds.
        return List.of(messageStart(body), end, JsonFields.typed("message_stop"));
    }

    /** Moves a block's content into deltas, since clients ignore what a start event holds. */
    static List<ObjectNode> takeDeltas(ObjectNode block) {
        List<ObjectNode> deltas = new ArrayList<>();
        List<String> fields = switch (JsonFields.text(block, "type")) {
            case "text" -> List.of("text");
            case "thinking" -> List.of("thinking", "signature");
            default -> List.of();
        };
        for (String field : fields) {
            if (!JsonFields.text(block, field).isEmpty()) {
                deltas.add(JsonFields.typed(field + "_delta").put(field, JsonFields.text(block, field)));
            }
            block.put(field, "");
        }
        if (JsonFields.text(block, "type").equals("tool_use")) {
            if (JsonFields.present(block.path("input"))) {
                deltas.add(inputDelta(JsonFields.jsonText(block, "input")));
            }
            block.putObject("input");
        }
        return deltas;
    }

    @Override
    public ReplyCodec.Decoder replyDecoder(ReplySink sink, ReplyShape client) {
        return new MessagesReplyDecoder(sink, !client.stream() && !sink.translating());
    }

    @Override
    public ReplyCodec.Encoder replyEncoder(ReplyIdentity identity, ReplyShape client, Consumer<ObjectNode> out) {
        return new MessagesReplyEncoder(
                identity, client.stream() ? client.promptTokens().getAsLong() : 0, out);
    }

    @Override
    public ReplyCodec.Assembler replyAssembler() {
        return new MessagesReplyAssembler();
    }

    @Override
    public ReplyCodec.Framing framing(ReplyIdentity identity) {
        return begun -> JsonFields.typed("ping");
    }

    static ObjectNode messageStart(ObjectNode message) {
        return JsonFields.typed("message_start").set("message", message);
    }

    /** Gives an opening message the reply's model, and every field that clients require. */
    static ObjectNode stamp(ObjectNode message, ReplyIdentity identity) {
        JsonFields.fill(message, "id", identity.id(ID_PREFIX));
        message.put("type", "message").put("role", "assistant").put("model", identity.model());
        message.putNull("stop_reason").putNull("stop_sequence").putArray("content");
        ObjectNode usage = JsonFields.child(message, "usage");
        JsonFields.fill(usage, "input_tokens", 0);
        JsonFields.fill(usage, "output_tokens", 0);
        return message;
    }

    static ObjectNode blockStart(int index, ObjectNode block) {
        return JsonFields.typed("content_block_start").put("index", index).set("content_block", block);
    }

    static ObjectNode blockDelta(int index, ObjectNode delta) {
        return JsonFields.typed("content_block_delta").put("index", index).set("delta", delta);
    }

    static ObjectNode blockStop(int index) {
        return JsonFields.typed("content_block_stop").put("index", index);
    }

    static ObjectNode inputDelta(String fragment) {
        return JsonFields.typed("input_json_delta").put("partial_json", fragment);
    }

    static String stopReason(StopReason reason) {
        return switch (reason) {
            case END_TURN -> "end_turn";
            case TOOL_CALLS -> "tool_use";
            case STOP_SEQUENCE -> "stop_sequence";
            case LENGTH -> "max_tokens";
            case REFUSAL -> "refusal";
            case PAUSED -> "pause_turn";
        };
    }

    @Override
    public List<Part> toolTraffic(Node block) {
        if (block.type().endsWith("_tool_use")) {
            return List.of(new Part.ToolCall(
                    block.text("id"),
                    block.text("name"),
                    block.has("input") ? block.get("input").json() : "{}"));
        }
        if (!block.type().endsWith("_tool_result")) {
            return List.of();
        }
        Node content = block.get("content");
        String text = content.has("return_code")
                ? "Process exited with code " + content.get("return_code").json() + "\n" + content.text("stdout") + "\n"
                        + content.text("stderr")
                : content.isString()
                        ? content.text()
                        : content.text("error_code")
                                + content.elements().stream()
                                        .map(part -> part.text("text"))
                                        .collect(Collectors.joining("\n"));
        return List.of(new Part.ToolResult(
                block.text("tool_use_id"),
                List.of(new Part.Text(text)),
                block.get("is_error").isTrue() || content.type().endsWith("_error")));
    }
}
