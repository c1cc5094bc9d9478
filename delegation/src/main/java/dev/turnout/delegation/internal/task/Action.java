package dev.turnout.delegation.internal.task;

import java.util.List;

/** What a call asks for. */
public sealed interface Action {
    record Spawn(List<Task> tasks) implements Action {}

    record ListChildren() implements Action {}

    record Steer(String subagentId, String message) implements Action {}

    record Stop(String subagentId) implements Action {}
}
