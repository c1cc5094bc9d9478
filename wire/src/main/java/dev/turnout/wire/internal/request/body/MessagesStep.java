package dev.turnout.wire.internal.request.body;

import dev.turnout.wire.internal.request.json.Node;
import dev.turnout.wire.internal.request.translate.Reasonings;

/** An assistant message of the Messages format, whose content is blocks. */
final class MessagesStep extends SequenceStep {
    private final Node content;

    MessagesStep(Node content) {
        super(
                content.elements(),
                MessagesStep::isThinking,
                block -> block.type().equals("tool_use"),
                "id");
        this.content = content;
    }

    static boolean isThinking(Node block) {
        String type = block.type();
        return type.equals("thinking") || type.equals("redacted_thinking");
    }

    @Override
    public String text() {
        return Reasonings.texts(content, "");
    }

    @Override
    String readable(Node seal) {
        return seal.text("thinking");
    }

    @Override
    Node asText(String text) {
        return Node.typed("text").put("text", text);
    }

    @Override
    void append(Node entry) {
        content.add(entry);
    }
}
