package dev.turnout.routing.internal.strategy.advisor;

import dev.turnout.routing.State;

/** What a session has used of its advisor. */
record Budget(int reviews, int failures, boolean stallReviewed) {
    static final State.Key<Budget> KEY = new State.Key<>("advisor", 1, Budget.class, new Budget(0, 0, false));
    static final int MAX_FAILURES = 3;

    boolean spent(int maxReviews) {
        return reviews >= maxReviews || failures >= MAX_FAILURES;
    }

    Budget reserved(boolean stall) {
        return new Budget(reviews + 1, failures, stallReviewed || stall);
    }

    Budget refunded(boolean stall, boolean failed) {
        return new Budget(Math.max(0, reviews - 1), failed ? failures + 1 : failures, stallReviewed && !stall);
    }
}
