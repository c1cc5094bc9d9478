package dev.turnout.delegation.progress;

import java.util.Locale;

/**
 * Something that a child did.
 *
 * @param text the goal, what the model said, the tool call, or the summary; never null, but may be empty
 */
public record SubagentEvent(Kind kind, Subagent subagent, String text) {
    /** Every child's first event is {@code SPAWN_REQUESTED} and its last is {@code COMPLETE}. */
    public enum Kind {
        SPAWN_REQUESTED,
        START,
        TEXT,
        TOOL,
        /** A step of a checked task: an attempt begins, or a check has run. */
        CHECK,
        COMPLETE
    }

    /** Such as {@code subagent.start}. */
    public String name() {
        return "subagent." + kind.name().toLowerCase(Locale.ROOT);
    }
}
