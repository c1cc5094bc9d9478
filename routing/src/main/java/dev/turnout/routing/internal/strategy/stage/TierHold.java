package dev.turnout.routing.internal.strategy.stage;

import dev.turnout.routing.State;
import dev.turnout.routing.internal.judge.Tier;
import org.jspecify.annotations.Nullable;

/**
 * The tier of a session's last turn, and for how many more turns it is held.
 *
 * @param tier null while the session has not left the picker's tier
 */
record TierHold(@Nullable Tier tier, int turns) {
    static final int PERMANENT = -1;
    static final TierHold NONE = new TierHold(null, 0);
    static final State.Key<TierHold> KEY = new State.Key<>("stage", 1, TierHold.class, NONE);

    TierHold used() {
        return turns > 0 ? new TierHold(tier, turns - 1) : this;
    }
}
