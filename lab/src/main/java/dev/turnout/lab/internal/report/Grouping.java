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

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    String name(SumKey head) {
        return switch (this) {
            case ROUTE -> head.route();
            case MODEL -> head.model().isEmpty() ? "(no model)" : head.model() + (head.judge() ? " (judge)" : "");
            case KEY -> head.key().isEmpty() ? "(no key)" : head.key();
            case OPTION -> head.option().isEmpty() ? "(not delegated)" : head.option();
            case SESSION -> throw new IllegalStateException("sessions have sums of their own");
        };
    }
}
