package dev.turnout.routing.internal.strategy.choice;

import dev.turnout.routing.State;
import org.jspecify.annotations.Nullable;

/** A classifier's last choice in a session, if it has made one. */
public record LastChoice(@Nullable String id) {
    public static final LastChoice NONE = new LastChoice(null);
    public static final State.Key<LastChoice> KEY = new State.Key<>("choice", 1, LastChoice.class, NONE);

    /** A sub-agent's policy has its own memory, for clients that do not tell a child from its parent. */
    public static final State.Key<LastChoice> DELEGATED_KEY =
            new State.Key<>("delegated choice", 1, LastChoice.class, NONE);
}
