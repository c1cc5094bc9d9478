package dev.turnout.wire.internal.request.body;

import dev.turnout.wire.internal.request.json.Node;
import dev.turnout.wire.internal.request.translate.Reasonings;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A run of Responses items that a model wrote. */
final class ResponsesStep extends SequenceStep {
    private final Node input;
    private final @Nullable Node following;
    private boolean unlinked;

    ResponsesStep(List<Node> items, Node input, @Nullable Node following) {
        super(items, item -> item.type().equals("reasoning"), ResponsesStep::isCall, "call_id");
        this.input = input;
        this.following = following;
    }

    private static boolean isCall(Node item) {
        return item.has("call_id") && item.type().endsWith("_call");
    }

    @Override
    public String text() {
        return entries.stream()
                .filter(item -> item.has("role"))
                .map(item -> item.text("content") + Reasonings.texts(item.get("content"), ""))
                .collect(Collectors.joining());
    }

    /** OpenAI refuses an item that it knows by id when the reasoning that led to it is missing. */
    @Override
    public void drop(Node seal) {
        super.drop(seal);
        if (!unlinked) {
            unlinked = true;
            entries.stream().filter(item -> item.has("role") || isCall(item)).forEach(item -> item.remove("id"));
        }
    }

    @Override
    String readable(Node seal) {
        return Reasonings.ofResponses(seal);
    }

    @Override
    Node asText(String text) {
        return Node.typed("message").put("role", "assistant").put("content", text);
    }

    @Override
    void append(Node entry) {
        if (following == null) {
            input.add(entry);
        } else {
            following.insertBefore(entry);
        }
    }
}
