package dev.turnout.wire.internal.request.codec;

import dev.turnout.wire.internal.json.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** A step whose reasoning, texts and calls follow each other in an array, as in Messages and Responses. */
public abstract class BlockStep implements AssistantStep {
    protected final List<Node> entries;
    private final List<Node> signatures = new ArrayList<>();
    private final List<Node> visible = new ArrayList<>();
    private final List<ToolCallRef> calls = new ArrayList<>();
    private final List<Integer> callPositions = new ArrayList<>();

    protected BlockStep(List<Node> entries, Predicate<Node> isSignature, Predicate<Node> isCall, String idField) {
        this.entries = entries;
        for (Node entry : entries) {
            if (isCall.test(entry)) {
                callPositions.add(visible.size());
                calls.add(new ToolCallRef(entry, idField, true));
            }
            (isSignature.test(entry) ? signatures : visible).add(entry);
        }
    }

    protected abstract String readable(Node signature);

    protected abstract Node asText(String text);

    /** Adds an entry after the step's last. */
    protected abstract void append(Node entry);

    @Override
    public final String reasoning() {
        return signatures.stream().map(this::readable).collect(Collectors.joining());
    }

    @Override
    public final List<ToolCallRef> calls() {
        return calls;
    }

    @Override
    public final List<Node> signatures() {
        return signatures;
    }

    @Override
    public void drop(Node signature) {
        signature.remove();
    }

    @Override
    public final void restore(StoredReasoning original) {
        int at = 0;
        for (StoredReasoning.Placed placed : original.signatures()) {
            at = Math.max(at, StoredReasoning.place(placed, callPositions));
            if (at < visible.size()) {
                visible.get(at).insertBefore(placed.signature());
            } else {
                append(placed.signature());
            }
        }
    }

    @Override
    public final void showReasoning() {
        for (Node signature : signatures) {
            String text = readable(signature);
            if (!text.isBlank()) {
                signature.insertBefore(asText(text));
                drop(signature);
            }
        }
    }
}
