package dev.turnout.lab.internal.report;

import dev.turnout.ledger.internal.SumKey;
import java.util.Locale;

/** What a report's rows are. */
public enum Grouping {
    ROUTE,
    MODEL,
    KEY,
    SESSION,
    OPTION;

    /** No key can have this name. */
    public static final String NO_KEY = "(no key)";

    public static final String NOT_DELEGATED = "(not delegated)";

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    String name(SumKey head) {
        return switch (this) {
            case ROUTE -> head.route();
            case MODEL -> head.model().isEmpty() ? "(no model)" : head.model() + (head.judge() ? " (judge)" : "");
            case KEY -> head.key().isEmpty() ? NO_KEY : head.key();
            case OPTION -> head.option().isEmpty() ? NOT_DELEGATED : head.option();
            case SESSION -> throw new IllegalStateException("sessions have sums of their own");
        };
    }
}
