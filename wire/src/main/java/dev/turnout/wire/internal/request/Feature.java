package dev.turnout.wire.internal.request;

/** Something that a request uses, and that a route may not offer. */
public enum Feature {
    TOOLS,
    REASONING,
    VISION
}
