package dev.turnout.ledger.internal;

import org.jspecify.annotations.Nullable;

/**
 * What a session must have to be found. Null matches everything.
 *
 * @param text a part of its id, in any letter case
 * @param model one that answered in it
 */
public record SessionSearch(
        @Nullable String text,
        @Nullable Incident incident,
        @Nullable String model,
        @Nullable String option,
        boolean dearestFirst) {
    public static final SessionSearch ALL = new SessionSearch(null, null, null, null, false);

    public record Hit(String session, @Nullable String key) {}
}
