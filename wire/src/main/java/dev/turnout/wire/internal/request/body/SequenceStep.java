package dev.turnout.wire.internal.request.body;

import dev.turnout.wire.internal.request.json.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** A step whose reasoning, texts and calls follow each other in an array, as in Messages and Responses. */
abstract class SequenceStep implements Step {
    final List<Node> entries;
    private final List<Node> seals = new ArrayList<>();
    private final List<Node> visible = new ArrayList<>();
    private final List<CallMention> calls = new ArrayList<>();
    private final List<Integer> callPositions = new ArrayList<>();

    SequenceStep(List<Node> entries, Predicate<Node> isSeal, Predicate<Node> isCall, String idField) {
        this.entries = entries;
        for (Node entry : entries) {
            if (isCall.test(entry)) {
                callPositions.add(visible.size());
                calls.add(new CallMention(entry, idField, true));
            }
            (isSeal.test(entry) ? seals : visible).add(entry);
        }
    }

    abstract String readable(Node seal);

    abstract Node asText(String text);

    /** Adds an entry after the step's last. */
    abstract void append(Node entry);

    @Override
    public final String reasoning() {
        return seals.stream().map(this::readable).collect(Collectors.joining());
    }

    @Override
    public final List<CallMention> calls() {
        return calls;
    }

    @Override
    public final List<Node> seals() {
        return seals;
    }

    @Override
    public void drop(Node seal) {
        seal.remove();
    }

    @Override
    public final void restore(Original original) {
        int at = 0;
        for (Original.Placed placed : original.seals()) {
            at = Math.max(at, Original.place(placed, callPositions));
            if (at < visible.size()) {
                visible.get(at).insertBefore(placed.seal());
            } else {
                append(placed.seal());
            }
        }
    }

    @Override
    public final void showReasoning() {
        for (Node seal : seals) {
            String text = readable(seal);
            if (!text.isBlank()) {
                seal.insertBefore(asText(text));
                drop(seal);
            }
        }
    }
}
