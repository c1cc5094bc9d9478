package dev.turnout.wire.internal.request;

import org.jspecify.annotations.Nullable;

/**
 * How one attempt is made.
 *
 * @param defaultOutputLimit written into a request that has no output limit, so that its cost has a worst case
 */
public record Plan(Mode mode, Seals seals, @Nullable Integer defaultOutputLimit) {}
