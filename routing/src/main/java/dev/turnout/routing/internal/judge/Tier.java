package dev.turnout.routing.internal.judge;

import java.util.Locale;

/** The two sides of a route that has a cheap and a dear model. */
public enum Tier {
    CAPABLE,
    EFFICIENT;

    /** The id of a {@link Classifier}'s choice of this tier. */
    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    public static Tier of(String id) {
        return valueOf(id.toUpperCase(Locale.ROOT));
    }

    public Tier other() {
        return this == CAPABLE ? EFFICIENT : CAPABLE;
    }
}
