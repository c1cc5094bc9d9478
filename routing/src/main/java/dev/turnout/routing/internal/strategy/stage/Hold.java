package dev.turnout.routing.internal.strategy.stage;

import dev.turnout.routing.State;
import dev.turnout.routing.internal.judge.Tier;
import org.jspecify.annotations.Nullable;

/**
 * The tier of a session's last turn, and for how many more turns it is held.
 *
 * @param tier null while the session has not left the picker's tier
 */
record Hold(@Nullable Tier tier, int turns) {
    static final int PERMANENT = -1;
    static final Hold NONE = new Hold(null, 0);
    static final State.Key<Hold> KEY = new State.Key<>("stage", 1, Hold.class, NONE);

    Hold used() {
        return turns > 0 ? new Hold(tier, turns - 1) : this;
    }
}
