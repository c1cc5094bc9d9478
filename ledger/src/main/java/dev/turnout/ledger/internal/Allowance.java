package dev.turnout.ledger.internal;

import java.math.BigDecimal;
import java.util.Locale;

/** The most that a key may spend in one window, in US dollars. */
public record Allowance(Window window, Scope scope, BigDecimal usd) {
    /** Which calls count. */
    public enum Scope {
        ALL,
        TOP_TIER;

        /** The name that users write. */
        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public boolean covers(boolean topTier) {
        return topTier || scope == Scope.ALL;
    }

    /** Such as {@code day} or {@code top_tier month}. A key has at most one allowance of each name. */
    public String name() {
        return scope == Scope.ALL ? window.word() : scope.word() + " " + window.word();
    }
}
