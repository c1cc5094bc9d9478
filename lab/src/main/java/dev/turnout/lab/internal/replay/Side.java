package dev.turnout.lab.internal.replay;

import java.util.Locale;

/** One of the two models that a replay compares. */
enum Side {
    WEAK,
    STRONG;

    String id() {
        return name().toLowerCase(Locale.ROOT);
    }
}
