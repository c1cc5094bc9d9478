package dev.turnout.routing.internal.signals;

/** What a tool call does. Where a command line does several things, the earliest of these counts. */
enum ToolActivity {
    /** Writes, edits or deletes. */
    MUTATE,
    OBSERVE,
    PLAN,
    /** Moves the work on in another way, such as handing it to a sub-agent. */
    NEW,
    /** Stands in for a call that the client could not run. */
    INVALID,
    OTHER,
    /** Only passes on or reshapes the output of other commands. */
    FILTER,
    /** Depends on the command in its arguments. */
    SHELL
}
