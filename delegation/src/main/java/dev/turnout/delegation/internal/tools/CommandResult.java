package dev.turnout.delegation.internal.tools;

import java.util.OptionalInt;

/**
 * How a command ended.
 *
 * @param code empty if it did not end by itself
 * @param printed its output and errors together, without the middle if they are long
 */
public record CommandResult(OptionalInt code, String printed) {}
