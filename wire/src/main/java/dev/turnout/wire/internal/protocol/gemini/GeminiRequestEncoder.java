package dev.turnout.wire.internal.protocol.gemini;

import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Role;
import dev.turnout.wire.Tool;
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
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Writes a conversation as Gemini's contents. */
final class GeminiRequestEncoder extends RequestEncoder {
    /** A result must repeat the name of its call. */
    private final Map<String, String> namesByCall = new HashMap<>();

    GeminiRequestEncoder(Recipient target, ToolNames names) {
        super(target, names);
    }

    @Override
    public void encode(DecodedRequest prompt, Predicate<String> offered, Node body) {
        super.encode(prompt, offered, body);
        if (body.has("tools")) {
            body.put("tools", Node.array().add(Node.object().put("functionDeclarations", body.get("tools"))));
        }
    }

    @Override
    protected void writeHistory(List<Message> history, Node body) {
        int leading = 0;
        List<Node> system = new ArrayList<>();
        while (leading < history.size() - 1 && history.get(leading).role().instructs()) {
            system.addAll(content(Role.SYSTEM, history.get(leading++).parts()));
        }
        body.put("contents", Node.array(entries(history.subList(leading, history.size()))));
        if (!system.isEmpty()) {
            body.put("systemInstruction", Node.object().put("parts", Node.array(system)));
        }
    }

    /** Results must stand alone in the entry after their calls, so only other entries of one role are joined. */
    @Override
    public List<Node> entries(List<Message> messages) {
        List<Node> entries = new ArrayList<>();
        for (Message message : messages) {
            if (message.role().instructs()) {
                target.changes().add("sent a later system message as user text: this model takes none there");
            }
            List<Node> attachments = new ArrayList<>();
            add(
                    entries,
                    "user",
                    message.parts(Part.ToolResult.class).stream()
                            .map(result -> result(result, attachments))
                            .toList());
            attachments.addAll(
                    message.role() == Role.ASSISTANT
                            ? answer(message)
                            : content(message.role(), withoutResults(message)));
            add(entries, message.role() == Role.ASSISTANT ? "model" : "user", attachments);
        }
        return entries;
    }

    private static void add(List<Node> entries, String role, List<Node> parts) {
        if (!entries.isEmpty()
                && entries.getLast().text("role").equals(role)
                && !entries.getLast().get("parts").elements().getFirst().has("functionResponse")) {
            parts.forEach(entries.getLast().get("parts")::add);
        } else if (!parts.isEmpty()) {
            entries.add(Node.object().put("role", role).put("parts", Node.array(parts)));
        }
    }

    /** Thoughts are only summaries, and are not read back. Their signature is. */
    private List<Node> answer(Message message) {
        List<Node> parts = new ArrayList<>();
        Node signature = Node.nothing();
        for (Part part : message.parts()) {
            switch (part) {
                case Part.Reasoning thought ->
                    signature =
                            ownSignature(thought.signature()).present() ? ownSignature(thought.signature()) : signature;
                case Part.ToolCall call -> {
                    String name = names.upstream(call.name(), call.namespace());
                    namesByCall.put(call.id(), name);
                    parts.add(signed(
                            Node.object()
                                    .put(
                                            "functionCall",
                                            Node.object()
                                                    .put("id", call.id())
                                                    .put("name", name)
                                                    .put("args", argumentsObject(call))),
                            ownSignature(call.signature())));
                }
                default -> parts.addAll(content(Role.ASSISTANT, List.of(part)));
            }
        }
        if (!parts.isEmpty()) {
            signed(parts.getLast(), signature);
        }
        return parts;
    }

    static Node signed(Node part, Node signature) {
        return signature.has(GeminiProtocol.SIGNATURE) && !part.has(GeminiProtocol.SIGNATURE)
                ? part.put(GeminiProtocol.SIGNATURE, signature.get(GeminiProtocol.SIGNATURE))
                : part;
    }

    private Node result(Part.ToolResult result, List<Node> attachments) {
        List<Node> blocks = content(Role.USER, result.content());
        blocks.stream().filter(block -> !block.has("text")).forEach(attachments::add);
        Node response = Node.object()
                .put(result.error() ? "error" : "output", Node.array(blocks).joinTexts("\n"));
        return Node.object()
                .put(
                        "functionResponse",
                        Node.object()
                                .put("id", result.callId())
                                .put("name", namesByCall.get(result.callId()))
                                .put("response", response));
    }

    @Override
    protected Node tool(Tool tool) {
        Node function = function(Node.object(), tool, "parametersJsonSchema");
        target.changes().drop(function, "strict", "not in this format");
        return function;
    }

    @Override
    protected Node text(Node text) {
        return Node.object().put("text", text);
    }

    @Override
    protected Node image(Part.Image image) {
        return file(DataUrl.parse(image.url()), "an image");
    }

    @Override
    protected Node document(Part.Document document, @Nullable DataUrl inline) {
        return file(inline, "a document");
    }

    private Node file(@Nullable DataUrl inline, String what) {
        if (inline == null) {
            throw target.cannotTake(what + " given by its address", "Send its content as base64");
        }
        return Node.object()
                .put(
                        "inlineData",
                        Node.object().put("mimeType", inline.mediaType()).put("data", inline.base64()));
    }
}
