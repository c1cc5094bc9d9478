package dev.turnout.lab.internal.savings;

/** Another way to have done the same work. */
enum Scenario {
    CHEAP_SUB_AGENTS("sub-agents on the cheap model"),
    ROUTE("the route that `turnout init` writes"),
    ALL_CHEAP("everything on the cheap model");

    final String phrase;

    Scenario(String phrase) {
        this.phrase = phrase;
    }
}
