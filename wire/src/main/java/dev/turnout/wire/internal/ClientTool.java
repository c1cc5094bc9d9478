package dev.turnout.wire.internal;

import org.jspecify.annotations.Nullable;

/** A tool as the client declared it, before it was renamed or reshaped for a provider. */
public record ClientTool(String name, @Nullable String namespace, Kind kind) {
    /** How the client expects to be called. */
    public enum Kind {
        FUNCTION,
        /** A free-text tool. Other formats are offered a function whose one argument, {@code input}, is that text. */
        CUSTOM,
        /** The client-run {@code tool_search} of Responses. Other formats are offered a function of that name. */
        TOOL_SEARCH
    }
}
