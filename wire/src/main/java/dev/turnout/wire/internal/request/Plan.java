package dev.turnout.wire.internal.request;

import org.jspecify.annotations.Nullable;

/**
 * How one attempt is made.
 *
 * @param defaultOutputLimit written into a request that has no output limit
 */
public record Plan(Mode mode, Seals seals, @Nullable Integer defaultOutputLimit, Caps caps) {
    public Plan(Mode mode, Seals seals, @Nullable Integer defaultOutputLimit) {
        this(mode, seals, defaultOutputLimit, Caps.NONE);
    }
}
