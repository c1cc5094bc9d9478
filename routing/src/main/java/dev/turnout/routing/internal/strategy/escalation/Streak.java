package dev.turnout.routing.internal.strategy.escalation;

import dev.turnout.routing.State;
import dev.turnout.routing.Turn;
import java.util.function.UnaryOperator;

/**
 * A session's standing before and after the last history that changed it, so that a client's retry of that history
 * replaces the change and does not add to it.
 */
record Streak(EscalationState before, String fingerprint, EscalationState after) {
    static final State.Key<Streak> KEY = new State.Key<>(
            "escalation", 1, Streak.class, new Streak(EscalationState.FRESH, "", EscalationState.FRESH));

    /** The standing from which a turn with this history starts. */
    EscalationState at(String history) {
        return history.equals(fingerprint) && !latchedAt(history) ? before : after;
    }

    /** Whether this very history set the latch, which a retry does not undo. */
    boolean latchedAt(String history) {
        return history.equals(fingerprint) && after.latched() && !before.latched();
    }

    /** Applies a turn's change and returns the new standing. */
    static EscalationState advance(Turn turn, UnaryOperator<EscalationState> change) {
        String history = turn.fingerprint();
        return turn.state(KEY)
                .update(streak -> streak.advanced(history, change))
                .after();
    }

    private Streak advanced(String history, UnaryOperator<EscalationState> change) {
        return latchedAt(history) ? this : new Streak(at(history), history, change.apply(at(history)));
    }
}
