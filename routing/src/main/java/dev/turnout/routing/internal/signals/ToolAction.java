package dev.turnout.routing.internal.signals;

import java.util.Set;

/**
 * A classified tool call.
 *
 * @param quoting whether its result is content, such as a file, whose words say nothing of how the call went
 * @param programs what its command line runs; empty for a tool that is no shell
 * @param status what its exit status is worth
 */
record ToolAction(ToolActivity activity, boolean quoting, Set<String> programs, Status status) {
    enum Status {
        /** It is that of the whole command line, where the result states it. */
        STATED,
        /** The same, and the client flags every result whose status is not 0. */
        FLAGGED,
        /** It is only that of the last command, as in {@code pytest | tail}. */
        MASKED
    }

    ToolAction(ToolActivity activity, boolean quoting, Set<String> programs) {
        this(activity, quoting, programs, Status.STATED);
    }

    static final ToolAction UNKNOWN = new ToolAction(ToolActivity.OTHER, false, Set.of());
}
