package dev.turnout.routing.internal.strategy.choice;

import dev.turnout.routing.State;
import org.jspecify.annotations.Nullable;

/** A classifier's last choice in a session, if it has made one. */
public record Kept(@Nullable String id) {
    public static final Kept NONE = new Kept(null);
    public static final State.Key<Kept> KEY = new State.Key<>("choice", 1, Kept.class, NONE);

    /** A sub-agent's policy has its own memory, for clients that do not tell a child from its parent. */
    public static final State.Key<Kept> DELEGATED_KEY = new State.Key<>("delegated choice", 1, Kept.class, NONE);
}
