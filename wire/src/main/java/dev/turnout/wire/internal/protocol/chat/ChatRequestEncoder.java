package dev.turnout.wire.internal.protocol.chat;

import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Role;
import dev.turnout.wire.Tool;
import dev.turnout.wire.internal.ClientTool;
import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.request.codec.DataUrl;
import dev.turnout.wire.internal.request.codec.Quirk;
import dev.turnout.wire.internal.request.codec.Recipient;
import dev.turnout.wire.internal.request.codec.RequestEncoder;
import dev.turnout.wire.internal.request.codec.ToolNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes a conversation as Chat Completions messages. */
final class ChatRequestEncoder extends RequestEncoder {
    private static final String ATTACHED = "The result is attached to the next message.";

    ChatRequestEncoder(Recipient target, ToolNames names) {
        super(target, names);
    }

    @Override
    protected void writeHistory(List<Message> history, Node body) {
        body.put("messages", Node.array(entries(history)));
    }

    @Override
    public List<Node> entries(List<Message> messages) {
        List<Node> entries = new ArrayList<>();
        for (Message message : messages) {
            if (message.role() == Role.ASSISTANT) {
                entries.add(assistant(message));
                continue;
            }
            // A tool message holds only text, so what else a batch returned follows it as the user's.
            List<Node> blocks = new ArrayList<>();
            unflaggedResults(message).forEach(result -> entries.add(result(result, blocks)));
            blocks.addAll(content(message.role(), withoutResults(message)));
            if (!blocks.isEmpty()) {
                entries.add(message(roleName(message.role()), blocks));
            }
        }
        return entries;
    }

    private Node result(Part.ToolResult result, List<Node> attachments) {
        Map<Boolean, List<Node>> byKind =
                content(Role.USER, result.content()).stream().collect(Collectors.partitioningBy(b -> b.has("text")));
        List<Node> texts = new ArrayList<>(byKind.getOrDefault(true, List.of()));
        List<Node> others = byKind.getOrDefault(false, List.of());
        if (!others.isEmpty()) {
            target.changes().add("moved a tool result's images and files to a user message");
            attachments.addAll(others);
            if (texts.isEmpty()) {
                texts.add(text(Node.string(ATTACHED)));
            }
        }
        if (!texts.isEmpty()) {
            marked(texts.getLast(), result);
        }
        return message("tool", texts).put("tool_call_id", result.callId());
    }

    private Node assistant(Message message) {
        List<Part> visible = message.parts().stream()
                .filter(part -> !(part instanceof Part.Reasoning || part instanceof Part.ToolCall))
                .toList();
        List<Node> blocks = content(Role.ASSISTANT, visible);
        List<Node> calls =
                message.parts(Part.ToolCall.class).stream().map(this::call).toList();
        Node entry = message("assistant", blocks);
        List<String> thoughts = new ArrayList<>();
        for (Part.Reasoning reasoning : message.parts(Part.Reasoning.class)) {
            copySignature(reasoning.signature(), entry);
            if (!reasoning.text().isEmpty()) {
                thoughts.add(reasoning.text());
            } else if (reasoning.signature() != null
                    && !ownSignature(reasoning.signature()).present()) {
                target.changes().notInFormat("signed reasoning");
            }
        }
        if (!thoughts.isEmpty()) {
            entry.put("reasoning_content", String.join("\n\n", thoughts));
        }
        if (!calls.isEmpty()) {
            entry.put("tool_calls", Node.array(calls));
            if (blocks.isEmpty()) {
                entry.put("content", Node.nothing());
            }
        }
        return entry;
    }

    private Node call(Part.ToolCall call) {
        boolean custom = names.kind(call) == ClientTool.Kind.CUSTOM;
        String type = custom ? "custom" : "function";
        Node function = Node.object().put("name", names.upstream(call.name(), call.namespace()));
        if (custom) {
            function.put("input", argumentsObject(call).text("input"));
        } else {
            function.put("arguments", call.arguments());
        }
        Node entry = Node.object().put("id", call.id()).put("type", type).put(type, function);
        copySignature(call.signature(), entry);
        return entry;
    }

    private void copySignature(Part.@Nullable Signature signature, Node bearer) {
        ownSignature(signature).members().forEach(member -> bearer.put(member.key(), member));
    }

    /** Plain text goes as one string, which every Chat server takes. */
    private static Node message(String role, List<Node> blocks) {
        Node content = allText(blocks) ? joined(blocks) : Node.array(blocks);
        return Node.object().put("role", role).put("content", content);
    }

    @Override
    protected Node tool(Tool tool) {
        return Node.typed("function").put("function", function(Node.object(), tool, "parameters"));
    }

    @Override
    protected boolean takesMarkers() {
        return target.has(Quirk.CHAT_CACHE_MARKERS);
    }

    @Override
    protected Node text(Node text) {
        return Node.typed("text").put("text", text);
    }

    @Override
    protected Node image(Part.Image image) {
        String detail = "original".equals(image.detail()) ? "high" : image.detail();
        return Node.typed("image_url")
                .put("image_url", Node.object().put("url", image.url()).put("detail", detail));
    }

    @Override
    protected Node document(Part.Document document, @Nullable DataUrl inline) {
        if (inline == null) {
            throw target.cannotTake("a document given by its address", "Send the file's content as base64");
        }
        if (inline.isText()) {
            return textFile(document, inline);
        }
        return Node.typed("file")
                .put("file", Node.object().put("filename", filename(document)).put("file_data", document.url()));
    }
}
