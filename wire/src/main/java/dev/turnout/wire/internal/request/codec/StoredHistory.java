package dev.turnout.wire.internal.request.codec;

import dev.turnout.wire.Reply;
import dev.turnout.wire.internal.json.Node;
import org.jspecify.annotations.Nullable;

/** The side of a client's body that lets it name an earlier reply in place of sending its history again. */
public interface StoredHistory {
    /** The field that names the earlier reply. */
    String field();

    /** Whether a later request may continue this one. */
    boolean storesReply();

    /** The history with the reply at its end, or null if only the provider has its start. */
    @Nullable
    Node with(Reply reply);

    /** Puts the history of the earlier reply in place of its name. */
    void restore(Node history);

    /** Whether a target lets its provider store replies. */
    boolean isKeptBy(Destination destination);
}
