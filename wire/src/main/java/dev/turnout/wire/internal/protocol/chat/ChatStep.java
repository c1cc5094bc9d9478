package dev.turnout.wire.internal.protocol.chat;

import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.request.codec.AssistantStep;
import dev.turnout.wire.internal.request.codec.Quirk;
import dev.turnout.wire.internal.request.codec.Recipient;
import dev.turnout.wire.internal.request.codec.RequestBody;
import dev.turnout.wire.internal.request.codec.StoredReasoning;
import dev.turnout.wire.internal.request.codec.ToolCallRef;
import java.util.ArrayList;
import java.util.List;

/** An assistant message of the Chat format, where vendors keep reasoning in fields of their own. */
record ChatStep(Node message, Recipient target) implements AssistantStep {
    static final String EXTRA_CONTENT = "extra_content";
    static final String REASONING_CONTENT = "reasoning_content";

    @Override
    public Node first() {
        return message;
    }

    @Override
    public String text() {
        return message.text("content") + message.get("content").joinTexts("");
    }

    @Override
    public String reasoning() {
        return reasoningOf(message);
    }

    @Override
    public List<ToolCallRef> calls() {
        List<ToolCallRef> calls = new ArrayList<>(1);
        message.get("tool_calls").elements().forEach(call -> calls.add(new ToolCallRef(call, "id", true)));
        return calls;
    }

    @Override
    public List<Node> signatures() {
        List<Node> signatures = new ArrayList<>();
        if (!message.get("reasoning_details").elements().isEmpty()) {
            signatures.add(message.get("reasoning_details"));
        }
        signatures.add(message.get(EXTRA_CONTENT));
        signatures.add(message.get("thought_signature"));
        message.get("tool_calls").elements().forEach(call -> signatures.add(call.get(EXTRA_CONTENT)));
        signatures.removeIf(signature -> !signature.present());
        return signatures;
    }

    @Override
    public void drop(Node signature) {
        signature.remove();
    }

    @Override
    public void restore(StoredReasoning original) {
        List<Node> calls = message.get("tool_calls").elements();
        for (StoredReasoning.Placed placed : original.signatures()) {
            for (Node field : placed.signature().members()) {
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
            dropUnsignedReasoning();
            message.remove("reasoning_details");
            message.put("content", RequestBody.paragraphs(reasoning, text()));
        }
    }

    @Override
    public boolean dropUnsignedReasoning() {
        boolean inFields = dropReasoningFields();
        return dropReasoningParts() || inFields;
    }

    boolean dropReasoningFields() {
        boolean content = message.remove(REASONING_CONTENT);
        return message.remove("reasoning") || content;
    }

    boolean dropReasoningParts() {
        if (!message.get("content").isArray()) {
            return false;
        }
        List<Node> parts = message.get("content").elements().stream()
                .filter(part -> part.type().equals("thinking"))
                .toList();
        parts.forEach(Node::remove);
        if (!parts.isEmpty() && message.get("content").elements().isEmpty()) {
            message.put("content", "");
        }
        return !parts.isEmpty();
    }

    /** A message's readable reasoning, under whichever name its server uses. */
    static String reasoningOf(Node message) {
        for (String field : List.of(REASONING_CONTENT, "reasoning")) {
            if (message.get(field).hasText()) {
                return message.text(field);
            }
        }
        StringBuilder text = new StringBuilder();
        message.get("reasoning_details")
                .elements()
                .forEach(detail -> text.append(detail.text("text")).append(detail.text("summary")));
        message.get("content")
                .elements()
                .forEach(part -> text.append(part.text("thinking"))
                        .append(part.get("thinking").joinTexts("")));
        return text.toString();
    }
}
