package dev.turnout.wire.internal.request.body;

import dev.turnout.wire.internal.request.json.Node;
import java.util.List;

/** One answer of a model, as a history holds it. */
public interface Step {
    /** The visible text. */
    String text();

    /** The readable reasoning. */
    String reasoning();

    List<CallMention> calls();

    /** The blocks, items and fields that only their issuer may be sent, and those that merely look like one. */
    List<Node> seals();

    /** Takes out one of the seals. */
    void drop(Node seal);

    /** Puts back what a client could not or did not keep, once the seals have been dropped. */
    void restore(Original original);

    /** Turns the readable reasoning into visible text, in place of its seals. */
    void showReasoning();

    /** Takes out readable reasoning that is no part of a seal, and tells whether there was any. */
    default boolean dropUnsealedReasoning() {
        return false;
    }
}
