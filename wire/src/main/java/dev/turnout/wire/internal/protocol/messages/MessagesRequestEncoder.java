package dev.turnout.wire.internal.protocol.messages;

import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Role;
import dev.turnout.wire.Tool;
import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.json.SafeNames;
import dev.turnout.wire.internal.request.codec.DataUrl;
import dev.turnout.wire.internal.request.codec.Recipient;
import dev.turnout.wire.internal.request.codec.RequestEncoder;
import dev.turnout.wire.internal.request.codec.ToolNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes a conversation as Anthropic messages. */
final class MessagesRequestEncoder extends RequestEncoder {
    private static final Set<String> IMAGE_TYPES = Set.of("image/jpeg", "image/png", "image/gif", "image/webp");

    MessagesRequestEncoder(Recipient target, ToolNames names) {
        super(target, names);
    }

    @Override
    protected void writeHistory(List<Message> history, Node body) {
        // Only the leading instructions move: a later one would change the start of a cached prompt. The last
        // message stays whatever its role, since there must be one.
        int leading = 0;
        List<Node> system = new ArrayList<>();
        while (leading < history.size() - 1 && history.get(leading).role().instructs()) {
            system.addAll(content(Role.SYSTEM, history.get(leading++).parts()));
        }
        system.removeIf(block -> block.text("text").isBlank());
        if (!system.isEmpty()) {
            body.put("system", Node.array(system));
        }
        body.put("messages", Node.array(entries(history.subList(leading, history.size()))));
    }

    @Override
    public List<Node> entries(List<Message> messages) {
        List<Node> entries = new ArrayList<>();
        String previous = "";
        for (Message message : messages) {
            String role = message.role().instructs() ? "system" : roleName(message.role());
            for (Part part : message.parts()) {
                for (Node block : blocks(message.role(), part)) {
                    if (!role.equals(previous)) {
                        entries.add(Node.object().put("role", role).put("content", Node.array()));
                        previous = role;
                    }
                    entries.getLast().get("content").add(block);
                }
            }
        }
        return entries;
    }

    private List<Node> blocks(Role role, Part part) {
        return switch (part) {
            case Part.Reasoning reasoning when role == Role.ASSISTANT -> List.of(thinking(reasoning));
            case Part.ToolCall call
            when role == Role.ASSISTANT ->
                List.of(marked(
                        Node.typed("tool_use")
                                .put("id", call.id())
                                .put("name", names.upstream(call.name(), call.namespace()))
                                .put("input", argumentsObject(call)),
                        call));
            case Part.ToolResult result -> List.of(marked(result(result), result));
            default -> content(role, List.of(part));
        };
    }

    private Node thinking(Part.Reasoning reasoning) {
        Node sealed = ownSignature(reasoning.signature());
        return sealed.present()
                ? sealed
                : Node.typed("thinking").put("thinking", reasoning.text()).put("signature", "");
    }

    private Node result(Part.ToolResult result) {
        Node block = Node.typed("tool_result").put("tool_use_id", result.callId());
        List<Node> content = content(Role.USER, result.content());
        if (content.size() == 1 && allText(content)) {
            block.put("content", content.getFirst().get("text"));
        } else {
            content.removeIf(inner -> inner.has("text") && inner.text("text").isBlank());
            if (!content.isEmpty()) {
                block.put("content", Node.array(content));
            }
        }
        if (result.error() && !block.has("content")) {
            block.put("content", "Error"); // A failure without content is refused.
        }
        return result.error() ? block.put("is_error", true) : block;
    }

    @Override
    protected Node tool(Tool tool) {
        return marked(function(Node.object(), tool, "input_schema"), tool);
    }

    @Override
    protected boolean takesMarkers() {
        return true;
    }

    @Override
    protected Node text(Node text) {
        return Node.typed("text").put("text", text);
    }

    @Override
    protected Node image(Part.Image image) {
        DataUrl inline = DataUrl.parse(image.url());
        if (inline != null && !IMAGE_TYPES.contains(inline.mediaType())) {
            throw target.cannotTake(
                    "an image of type " + SafeNames.shown(inline.mediaType()), "Convert it to JPEG, PNG, GIF or WebP");
        }
        if (image.detail() != null && !image.detail().equals("auto")) {
            target.changes().notInFormat("an image's detail");
        }
        return Node.typed("image").put("source", source(image.url(), inline));
    }

    @Override
    protected Node document(Part.Document document, @Nullable DataUrl inline) {
        if (inline != null && !inline.isText() && !inline.mediaType().equals(DataUrl.PDF)) {
            throw target.cannotTake(
                    "a file of type " + SafeNames.shown(inline.mediaType()), "Convert it to PDF or text");
        }
        return Node.typed("document")
                .put("source", source(document.url(), inline))
                .put("title", document.filename());
    }

    private static Node source(String url, @Nullable DataUrl inline) {
        if (inline == null) {
            return Node.typed("url").put("url", url);
        }
        return inline.isText()
                ? Node.typed("text").put("media_type", "text/plain").put("data", inline.text())
                : Node.typed("base64").put("media_type", inline.mediaType()).put("data", inline.base64());
    }

    @Override
    protected boolean refusesTopLevelAlternatives() {
        return true;
    }
}
