package dev.turnout.lab.internal.eval;

import java.util.Locale;

/** The three ways in which each task is run. */
enum Arm {
    WEAK("the cheap model"),
    STRONG("the strong model"),
    ROUTE("the route");

    final String phrase;

    Arm(String phrase) {
        this.phrase = phrase;
    }

    String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
