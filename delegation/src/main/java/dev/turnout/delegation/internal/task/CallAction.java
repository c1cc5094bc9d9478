package dev.turnout.delegation.internal.task;

import java.util.List;

/** What a call asks for. */
public sealed interface CallAction {
    record Spawn(List<Task> tasks) implements CallAction {}

    record ListChildren() implements CallAction {}

    record Steer(String subagentId, String message) implements CallAction {}

    record Stop(String subagentId) implements CallAction {}
}
