package dev.turnout.wire.internal.request.body;

import dev.turnout.wire.internal.request.json.Node;
import dev.turnout.wire.internal.request.translate.Quirk;
import dev.turnout.wire.internal.request.translate.Reasonings;
import dev.turnout.wire.internal.request.translate.Target;
import java.util.ArrayList;
import java.util.List;

/** An assistant message of the Chat format, where vendors keep reasoning in fields of their own. */
record ChatStep(Node message, Target target) implements Step {
    static final String EXTRA_CONTENT = "extra_content";
    static final String REASONING_CONTENT = "reasoning_content";

    @Override
    public String text() {
        return message.text("content") + Reasonings.texts(message.get("content"), "");
    }

    @Override
    public String reasoning() {
        return Reasonings.ofChat(message);
    }

    @Override
    public List<CallMention> calls() {
        return message.get("tool_calls").elements().stream()
                .map(call -> new CallMention(call, "id", true))
                .toList();
    }

    @Override
    public List<Node> seals() {
        List<Node> seals = new ArrayList<>();
        if (!message.get("reasoning_details").elements().isEmpty()) {
            seals.add(message.get("reasoning_details"));
        }
        seals.add(message.get(EXTRA_CONTENT));
        seals.add(message.get("thought_signature"));
        message.get("tool_calls").elements().forEach(call -> seals.add(call.get(EXTRA_CONTENT)));
        seals.removeIf(seal -> !seal.present());
        return seals;
    }

    @Override
    public void drop(Node seal) {
        seal.remove();
    }

    @Override
    public void restore(Original original) {
        List<Node> calls = message.get("tool_calls").elements();
        for (Original.Placed placed : original.seals()) {
            for (Node field : placed.seal().members()) {
                if (field.key().equals(EXTRA_CONTENT) && placed.call() >= 0 && placed.call() < calls.size()) {
                    calls.get(placed.call()).put(EXTRA_CONTENT, field);
                } else if (field.isArray() && message.get(field.key()).isArray()) {
                    field.elements().forEach(message.get(field.key())::add);
                } else {
                    message.put(field.key(), field);
                }
            }
        }
        if (target.has(Quirk.NEEDS_REASONING_CONTENT) && !original.reasoning().isEmpty()) {
            message.put(REASONING_CONTENT, original.reasoning());
        }
    }

    @Override
    public void showReasoning() {
        String reasoning = reasoning();
        if (!reasoning.isBlank()) {
            dropUnsealedReasoning();
            message.remove("reasoning_details");
            message.put("content", Body.paragraphs(reasoning, text()));
        }
    }

    @Override
    public boolean dropUnsealedReasoning() {
        boolean inFields = dropReasoningFields();
        return dropReasoningParts() || inFields;
    }

    boolean dropReasoningFields() {
        boolean content = message.remove(REASONING_CONTENT);
        return message.remove("reasoning") || content;
    }

    boolean dropReasoningParts() {
        List<Node> parts = message.get("content").elements().stream()
                .filter(part -> part.type().equals("thinking"))
                .toList();
        parts.forEach(Node::remove);
        if (!parts.isEmpty() && message.get("content").elements().isEmpty()) {
            message.put("content", "");
        }
        return !parts.isEmpty();
    }
}
