package dev.turnout.wire.internal.protocol.responses;

import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.request.codec.BlockStep;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A run of Responses items that a model wrote. */
final class ResponsesStep extends BlockStep {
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
                .map(item -> item.text("content") + item.get("content").joinTexts(""))
                .collect(Collectors.joining());
    }

    /** OpenAI refuses an item that it knows by id when the reasoning that led to it is missing. */
    @Override
    public void drop(Node signature) {
        super.drop(signature);
        if (!unlinked) {
            unlinked = true;
            entries.stream().filter(item -> item.has("role") || isCall(item)).forEach(item -> item.remove("id"));
        }
    }

    @Override
    protected String readable(Node signature) {
        return ResponsesItems.reasoningOf(signature);
    }

    @Override
    protected Node asText(String text) {
        return Node.typed("message").put("role", "assistant").put("content", text);
    }

    @Override
    protected void append(Node entry) {
        if (following == null) {
            input.add(entry);
        } else {
            following.insertBefore(entry);
        }
    }

    @Override
    public Node first() {
        return entries.getFirst();
    }
}
