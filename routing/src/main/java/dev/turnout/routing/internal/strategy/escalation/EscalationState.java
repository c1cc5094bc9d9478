package dev.turnout.routing.internal.strategy.escalation;

/**
 * Where a session stands between its two models.
 *
 * @param strikes verdicts in a row against the weak model
 * @param strongCalls turns since the latch, the latching one included; 0 on the weak model
 * @param calm verdicts in a row that the strong model is no longer needed
 * @param cooldown weak turns still to pass unjudged
 * @param skipped healthy turns in a row that were not judged
 */
record EscalationState(int strikes, int strongCalls, int calm, int cooldown, int skipped) {
    static final EscalationState FRESH = new EscalationState(0, 0, 0, 0, 0);

    boolean latched() {
        return strongCalls > 0;
    }

    /** After a verdict on a weak reply. One that a concurrent turn's latch overtook changes nothing. */
    EscalationState judged(boolean escalate, int confirmations) {
        if (latched()) {
            return this;
        }
        int streak = escalate ? strikes + 1 : 0;
        return new EscalationState(streak, streak >= confirmations ? 1 : 0, 0, 0, 0);
    }

    /** After a weak reply that was not judged. */
    EscalationState passed() {
        return cooldown > 0
                ? new EscalationState(strikes, strongCalls, calm, cooldown - 1, skipped)
                : new EscalationState(strikes, strongCalls, calm, 0, skipped + 1);
    }

    /** After a further strong reply. */
    EscalationState strongCall(boolean settled) {
        return latched() ? new EscalationState(strikes, strongCalls + 1, settled ? calm + 1 : 0, 0, 0) : this;
    }

    static EscalationState released(int cooldown) {
        return new EscalationState(0, 0, 0, cooldown, 0);
    }
}
