package dev.turnout.wire.internal.protocol.messages;

import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.request.codec.BlockStep;

/** An assistant message of the Messages format, whose content is blocks. */
final class MessagesStep extends BlockStep {
    private final Node message;
    private final Node content;

    MessagesStep(Node message) {
        super(
                message.get("content").elements(),
                MessagesStep::isThinking,
                block -> block.type().equals("tool_use"),
                "id");
        this.message = message;
        this.content = message.get("content");
    }

    @Override
    public Node first() {
        return message;
    }

    static boolean isThinking(Node block) {
        String type = block.type();
        return type.equals("thinking") || type.equals("redacted_thinking");
    }

    @Override
    public String text() {
        return content.joinTexts("");
    }

    @Override
    protected String readable(Node signature) {
        return signature.text("thinking");
    }

    @Override
    protected Node asText(String text) {
        return Node.typed("text").put("text", text);
    }

    @Override
    protected void append(Node entry) {
        content.add(entry);
    }
}
