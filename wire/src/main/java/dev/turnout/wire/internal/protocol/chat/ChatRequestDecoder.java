package dev.turnout.wire.internal.protocol.chat;

import dev.turnout.wire.Format;
import dev.turnout.wire.Part;
import dev.turnout.wire.Role;
import dev.turnout.wire.internal.json.Expect;
import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.protocol.openai.OpenAiRequestDecoder;
import dev.turnout.wire.internal.request.codec.RequestBody;
import dev.turnout.wire.internal.request.codec.SettingTable;
import java.util.ArrayList;
import java.util.List;

/** Reads the history of a Chat Completions request. */
final class ChatRequestDecoder extends OpenAiRequestDecoder {
    private static final SettingTable SETTINGS = new SettingTable(ChatProtocol.class);

    ChatRequestDecoder(Node body) {
        super(Format.OPENAI_CHAT, body);
    }

    @Override
    public SettingTable settings() {
        return SETTINGS;
    }

    @Override
    public boolean hasTools() {
        return super.hasTools() || !body.get("functions").elements().isEmpty();
    }

    @Override
    public boolean asksForUsage() {
        return body.get("stream_options").get("include_usage").isTrue();
    }

    @Override
    protected void readHistory() {
        for (Node message : Expect.objects(body.get("messages"))) {
            List<Part> content = readContent(message.get("content"));
            switch (message.text("role")) {
                case "tool" -> addResult(message, Expect.string(message.get("tool_call_id")), content);
                case "function" -> addResult(message, Expect.name(message.get("name")), content);
                case "assistant" -> add(Role.ASSISTANT, markedLast(assistant(message, content), message));
                default -> {
                    if (message.has("name")) {
                        losses.notInFormat("a message's name");
                    }
                    add(role(message), markedLast(content, message));
                }
            }
        }
    }

    private void addResult(Node message, String callId, List<Part> content) {
        addToBatch(Role.USER, markedLast(List.of(new Part.ToolResult(callId, content, false)), message));
    }

    private List<Part> assistant(Node message, List<Part> content) {
        List<Part> parts = new ArrayList<>();
        String reasoning = ChatStep.reasoningOf(message);
        boolean sealed = !message.get("reasoning_details").elements().isEmpty();
        if (sealed || !reasoning.isEmpty()) {
            parts.add(new Part.Reasoning(reasoning, sealed ? signatureIn(message, "reasoning_details") : null));
        }
        parts.addAll(content);
        if (message.has("refusal")) {
            parts.addAll(text(message.get("refusal")));
        }
        if (message.has("audio")) {
            losses.notInFormat("an earlier answer's audio");
        }
        Expect.objects(message.get("tool_calls")).forEach(call -> parts.add(call(call)));
        if (message.has("function_call")) {
            Node call = message.get("function_call");
            String name = Expect.name(call.get("name"));
            parts.add(new Part.ToolCall(name, name, arguments(call.get("arguments"))));
        }
        return parts;
    }

    private Part call(Node call) {
        boolean custom = call.has("custom");
        Node function = Expect.object(call.get(custom ? "custom" : "function"));
        return new Part.ToolCall(
                Expect.string(call.get("id")),
                Expect.string(function.get("name")),
                custom ? freeText(function.get("input")) : arguments(function.get("arguments")),
                null,
                call.has("extra_content") ? signatureIn(call, "extra_content") : null);
    }

    private Part.Signature signatureIn(Node bearer, String field) {
        return signature(Node.object().put(field, bearer.get(field)));
    }

    @Override
    protected List<Part> readBlock(Node block) {
        return switch (block.type()) {
            case "text" -> text(block.get("text"));
            case "refusal" -> text(block.get("refusal"));
            case "thinking" -> List.of(); // Read with the message's other reasoning.
            case "image_url" -> {
                Node image = block.get("image_url");
                String url = Expect.name(image.isString() ? image : image.get("url"));
                yield List.of(new Part.Image(url, image.textOrNull("detail")));
            }
            case "file" -> file(block, Expect.object(block.get("file")));
            default -> nativePart(block);
        };
    }

    @Override
    public void carrySettings(RequestBody translated) {
        // Of the two names for the output limit, the newer one counts.
        if (body.has("max_completion_tokens")) {
            body.remove("max_tokens");
        }
        super.carrySettings(translated);
    }
}
