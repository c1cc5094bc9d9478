package dev.turnout.wire.internal.protocol.responses;

import dev.turnout.wire.Format;
import dev.turnout.wire.Part;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.ReplyShape;
import dev.turnout.wire.internal.WireException;
import dev.turnout.wire.internal.error.ClientError;
import dev.turnout.wire.internal.json.JsonFields;
import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.protocol.openai.OpenAiProtocol;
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
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** OpenAI Responses. */
public final class ResponsesProtocol extends OpenAiProtocol {
    static final String ID_PREFIX = "resp_";

    @Override
    public Format format() {
        return Format.OPENAI_RESPONSES;
    }

    @Override
    public String path(Operation operation, String basePath, String model) {
        return basePath
                + switch (operation) {
                    case GENERATE, STREAM -> "/responses";
                    case COUNT_TOKENS -> "/responses/input_tokens";
                    case COMPACT -> "/responses/compact";
                    case LIST_MODELS -> "/models";
                };
    }

    @Override
    public RequestDecoder requestDecoder(Node body) {
        return new ResponsesRequestDecoder(body);
    }

    @Override
    public RequestEncoder requestEncoder(Recipient target, ToolNames names) {
        return new ResponsesRequestEncoder(target, names);
    }

    @Override
    public RequestBody requestBody(Node root, Recipient target) {
        return new ResponsesRequestBody(root, target);
    }

    /** An item is encrypted anew each time it is shown, and a stored one is known by its id alone. */
    @Override
    public List<String> signatureTexts(Node signature) {
        List<String> texts = signature.findTexts(Set.of("encrypted_content", "signature", "data"));
        if (signature.type().equals("reasoning") && signature.get("id").hasText()) {
            texts.add(signature.text("id"));
        }
        return ReplyIdentity.isMinted(signature.text("id")) ? List.of() : texts;
    }

    /** OpenAI documents this event as flat, but its SDKs raise only on a nested one, so it is both. */
    @Override
    public ObjectNode errorEvent(ClientError error) {
        return JsonFields.typed("error")
                .put("code", error.code())
                .put("message", error.message())
                .putNull("param")
                .setAll(errorBody(error));
    }

    @Override
    public ObjectNode tokenCount(long tokens) {
        return Json.object().put("object", "response.input_tokens").put("input_tokens", tokens);
    }

    /** The decoder announces whatever a final event holds that no earlier event did, so that one is enough. */
    @Override
    public List<ObjectNode> events(ObjectNode body) {
        String status = JsonFields.text(body, "status");
        if (JsonFields.present(body.path("error")) || status.equals("failed") || status.equals("cancelled")) {
            return List.of(event("failed", body));
        }
        if (status.equals("queued") || status.equals("in_progress")) {
            throw new WireException("the response is still " + status + "; send the request without `background`");
        }
        if (!body.path("output").isArray()) {
            throw new WireException("the reply has no output");
        }
        return List.of(event(status.equals("incomplete") ? status : "completed", body));
    }

    @Override
    public ReplyCodec.Decoder replyDecoder(ReplySink sink, ReplyShape client) {
        return new ResponsesReplyDecoder(sink);
    }

    @Override
    public ReplyCodec.Encoder replyEncoder(ReplyIdentity identity, ReplyShape client, Consumer<ObjectNode> out) {
        return new ResponsesReplyEncoder(identity, out);
    }

    @Override
    public ReplyCodec.Assembler replyAssembler() {
        return new ReplyCodec.Assembler() {
            private ObjectNode response = Json.object();

            @Override
            public void add(ObjectNode event) {
                if (event.path("response") instanceof ObjectNode latest) {
                    response = latest;
                }
            }

            @Override
            public ObjectNode body() {
                return response;
            }
        };
    }

    @Override
    public ReplyCodec.Framing framing(ReplyIdentity identity) {
        return new ResponsesFraming(identity);
    }

    static ObjectNode event(String stage, ObjectNode response) {
        return JsonFields.typed("response." + stage).set("response", response);
    }

    /** A response that has only just begun, with every field that the official SDKs require. */
    static ObjectNode opening(ReplyIdentity identity) {
        ObjectNode response = Json.object()
                .put("id", identity.id(ID_PREFIX))
                .put("object", "response")
                .put("created_at", identity.created())
                .put("status", "in_progress")
                .put("model", identity.model())
                .put("parallel_tool_calls", true)
                .put("tool_choice", "auto");
        List.of("error", "incomplete_details", "instructions", "metadata", "temperature", "top_p", "usage")
                .forEach(response::putNull);
        response.putArray("output");
        response.putArray("tools");
        return response;
    }

    /** Completes a final response's usage. OpenCode repeats a request for ever when that is missing. */
    static void fillUsage(ObjectNode response, @Nullable Usage known) {
        Usage usage = known == null ? Usage.of(0, 0) : known;
        ObjectNode counts = JsonFields.child(response, "usage");
        JsonFields.fill(counts, "input_tokens", usage.prompt());
        ObjectNode details = JsonFields.child(counts, "input_tokens_details");
        JsonFields.fill(details, "cached_tokens", usage.cacheRead());
        JsonFields.fill(details, "cache_write_tokens", usage.cacheWrite() + usage.cacheWrite1h());
        JsonFields.fill(counts, "output_tokens", usage.output());
        JsonFields.fill(JsonFields.child(counts, "output_tokens_details"), "reasoning_tokens", usage.reasoning());
        JsonFields.fill(counts, "total_tokens", usage.prompt() + usage.output());
    }

    /** The provider's own tools have their result in the item of their call. */
    @Override
    public List<Part> toolTraffic(Node item) {
        String id = item.has("call_id") ? item.text("call_id") : item.text("id");
        List<Part> parts = new ArrayList<>();
        if (item.type().endsWith("_call")) {
            Node action = Stream.of("action", "operation", "arguments")
                    .map(item::get)
                    .filter(Node::present)
                    .findFirst()
                    .orElse(Node.object());
            String commands =
                    action.get("commands").elements().stream().map(Node::text).collect(Collectors.joining(" && "));
            parts.add(new Part.ToolCall(
                    id,
                    item.has("name") ? item.text("name") : item.type().replaceFirst("_call$", ""),
                    !commands.isEmpty()
                            ? Node.object().put("command", commands).json()
                            : action.isString() ? action.text() : action.json()));
        }
        boolean failed = item.text("status").equals("failed") || item.has("error");
        if (item.type().endsWith("_call_output") || (!parts.isEmpty() && (failed || item.has("output")))) {
            Node output = item.get(item.has("error") ? "error" : "output");
            parts.add(new Part.ToolResult(
                    id,
                    List.of(new Part.Text(
                            output.isArray()
                                    ? output.elements().stream()
                                            .map(ResponsesProtocol::shellOutput)
                                            .collect(Collectors.joining("\n"))
                                    : output.isString() ? output.text() : output.text("message"))),
                    failed));
        }
        return parts;
    }

    private static String shellOutput(Node run) {
        Node outcome = run.get("outcome");
        return (outcome.has("exit_code")
                        ? "Process exited with code " + outcome.get("exit_code").json()
                        : outcome.type().equals("timeout") ? "Command timed out" : "")
                + "\n" + run.text("stdout") + "\n" + run.text("stderr");
    }
}
