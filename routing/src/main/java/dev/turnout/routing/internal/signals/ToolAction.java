package dev.turnout.routing.internal.signals;

import java.util.Set;

/**
 * A classified tool call.
 *
 * @param quoting whether its result is content, such as a file, whose words say nothing of how the call went
 * @param programs what its command line runs; empty for a tool that is no shell
 */
record ToolAction(ToolActivity activity, boolean quoting, Set<String> programs) {
    static final ToolAction UNKNOWN = new ToolAction(ToolActivity.OTHER, false, Set.of());
}
