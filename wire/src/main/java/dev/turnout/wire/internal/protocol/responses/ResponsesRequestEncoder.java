package dev.turnout.wire.internal.protocol.responses;

import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Role;
import dev.turnout.wire.Tool;
import dev.turnout.wire.internal.ClientTool;
import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.request.codec.DataUrl;
import dev.turnout.wire.internal.request.codec.DecodedRequest;
import dev.turnout.wire.internal.request.codec.Recipient;
import dev.turnout.wire.internal.request.codec.RequestEncoder;
import dev.turnout.wire.internal.request.codec.ToolNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Writes a conversation as Responses items. They carry no ids, since no provider stores them. */
final class ResponsesRequestEncoder extends RequestEncoder {
    private final Map<String, ClientTool.Kind> kindByCall = new HashMap<>();

    ResponsesRequestEncoder(Recipient target, ToolNames names) {
        super(target, names);
    }

    @Override
    public void encode(DecodedRequest prompt, Predicate<String> offered, Node body) {
        super.encode(prompt, offered, body);
        if (!target.destination().extraBody().has("store")) {
            // This client cannot refer to a stored response, and did not ask for one.
            body.put("store", false);
        }
    }

    @Override
    protected void writeHistory(List<Message> history, Node body) {
        Message first = history.getFirst();
        boolean instructed = first.role() == Role.SYSTEM && history.size() > 1;
        if (instructed) {
            body.put("instructions", joined(content(Role.SYSTEM, first.parts())));
        }
        body.put("input", Node.array(entries(history.subList(instructed ? 1 : 0, history.size()))));
    }

    @Override
    public List<Node> entries(List<Message> messages) {
        List<Node> items = new ArrayList<>();
        for (Message message : messages) {
            if (message.role() == Role.ASSISTANT) {
                message.parts().forEach(part -> items.addAll(output(part)));
                continue;
            }
            unflaggedResults(message).forEach(result -> items.add(result(result)));
            List<Node> blocks = content(message.role(), withoutResults(message));
            if (!blocks.isEmpty()) {
                items.add(message(message.role(), Node.array(blocks)));
            }
        }
        return items;
    }

    private List<Node> output(Part part) {
        return switch (part) {
            case Part.Text text ->
                text.text().isEmpty() ? List.of() : List.of(message(Role.ASSISTANT, Node.string(text.text())));
            case Part.Reasoning reasoning -> List.of(reasoning(reasoning));
            case Part.ToolCall call -> List.of(call(call));
            default -> content(Role.ASSISTANT, List.of(part));
        };
    }

    private static Node message(Role role, Node content) {
        return Node.typed("message").put("role", roleName(role)).put("content", content);
    }

    private Node reasoning(Part.Reasoning reasoning) {
        Node sealed = ownSignature(reasoning.signature());
        if (sealed.present()) {
            return sealed;
        }
        Node summary = Node.array().add(Node.typed("summary_text").put("text", reasoning.text()));
        return Node.typed("reasoning").put("id", "rs_turnout_0").put("summary", summary);
    }

    private Node call(Part.ToolCall call) {
        kindByCall.put(call.id(), names.kind(call));
        String name = names.upstream(call.name(), call.namespace());
        Node item = switch (names.kind(call)) {
            case FUNCTION -> Node.typed("function_call").put("name", name).put("arguments", call.arguments());
            case CUSTOM ->
                Node.typed("custom_tool_call")
                        .put("name", name)
                        .put("input", argumentsObject(call).text("input"));
            case TOOL_SEARCH ->
                Node.typed("tool_search_call").put("execution", "client").put("arguments", argumentsObject(call));
        };
        return item.put("namespace", names.namespace(call)).put("call_id", call.id());
    }

    private Node result(Part.ToolResult result) {
        List<Node> blocks = content(Role.USER, result.content());
        Node output = allText(blocks) ? joined(blocks) : Node.array(blocks);
        Node item = switch (kindByCall.getOrDefault(result.callId(), ClientTool.Kind.FUNCTION)) {
            case FUNCTION -> Node.typed("function_call_output").put("output", output);
            case CUSTOM -> Node.typed("custom_tool_call_output").put("output", output);
            case TOOL_SEARCH -> {
                target.changes().notInFormat("the text of a tool search's result");
                yield Node.typed("tool_search_output")
                        .put("execution", "client")
                        .put("tools", Node.array());
            }
        };
        return item.put("call_id", result.callId());
    }

    @Override
    protected Node tool(Tool tool) {
        Node function = function(Node.typed("function"), tool, "parameters");
        // This format takes a function to be strict when it does not say.
        return function.has("strict") ? function : function.put("strict", false);
    }

    @Override
    protected Node text(Node text) {
        return Node.typed("input_text").put("text", text);
    }

    @Override
    protected Node image(Part.Image image) {
        return Node.typed("input_image")
                .put("image_url", image.url())
                .put("detail", Objects.requireNonNullElse(image.detail(), "auto"));
    }

    @Override
    protected Node document(Part.Document document, @Nullable DataUrl inline) {
        if (inline == null) {
            return Node.typed("input_file").put("file_url", document.url());
        }
        if (inline.isText()) {
            return textFile(document, inline);
        }
        return Node.typed("input_file").put("filename", filename(document)).put("file_data", document.url());
    }
}
