package dev.turnout.wire.internal.request.codec;

import dev.turnout.wire.internal.json.Node;
import java.util.List;

/** One answer of a model, as a history holds it. */
public interface AssistantStep {
    /** The entry of the history with which it begins. */
    Node first();

    /** The visible text. */
    String text();

    /** The readable reasoning. */
    String reasoning();

    List<ToolCallRef> calls();

    /** The blocks, items and fields that only their issuer may be sent, and those that merely look like one. */
    List<Node> signatures();

    /** Takes out one of the signatures. */
    void drop(Node signature);

    /** Puts back what a client could not or did not keep, once the signatures have been dropped. */
    void restore(StoredReasoning original);

    /** Turns the readable reasoning into visible text, in place of its signatures. */
    void showReasoning();

    /** Takes out readable reasoning that is no part of a signature, and tells whether there was any. */
    default boolean dropUnsignedReasoning() {
        return false;
    }
}
