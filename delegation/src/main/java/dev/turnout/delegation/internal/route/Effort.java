package dev.turnout.delegation.internal.route;

import dev.turnout.delegation.backend.RefusedException;
import dev.turnout.routing.internal.config.Suggestions;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** How hard a model is asked to reason, from least to most. */
public enum Effort {
    NONE,
    MINIMAL,
    LOW,
    MEDIUM,
    HIGH,
    XHIGH,
    MAX,
    ULTRA;

    static Effort parse(String written) throws RefusedException {
        List<String> words = Arrays.stream(values()).map(Effort::word).toList();
        int at = words.indexOf(written.toLowerCase(Locale.ROOT));
        if (at < 0) {
            throw new RefusedException(
                    "unknown reasoning_effort `" + written + "`; " + Suggestions.remedy(written, words));
        }
        return values()[at];
    }

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** No provider has more than {@code max}. */
    String sent() {
        return (this == ULTRA ? MAX : this).word();
    }
}
