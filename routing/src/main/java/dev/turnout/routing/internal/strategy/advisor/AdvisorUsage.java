package dev.turnout.routing.internal.strategy.advisor;

import dev.turnout.routing.State;

/** What a session has used of its advisor. */
record AdvisorUsage(int reviews, int failures, boolean stallReviewed) {
    static final State.Key<AdvisorUsage> KEY =
            new State.Key<>("advisor", 1, AdvisorUsage.class, new AdvisorUsage(0, 0, false));
    static final int MAX_FAILURES = 3;

    boolean spent(int maxReviews) {
        return reviews >= maxReviews || failures >= MAX_FAILURES;
    }

    AdvisorUsage reserved(boolean stall) {
        return new AdvisorUsage(reviews + 1, failures, stallReviewed || stall);
    }

    AdvisorUsage refunded(boolean stall, boolean failed) {
        return new AdvisorUsage(Math.max(0, reviews - 1), failed ? failures + 1 : failures, stallReviewed && !stall);
    }
}
