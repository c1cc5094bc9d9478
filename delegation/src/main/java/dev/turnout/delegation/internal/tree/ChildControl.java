package dev.turnout.delegation.internal.tree;

import dev.turnout.delegation.internal.child.Child;
import dev.turnout.delegation.internal.child.ResultEntry;
import dev.turnout.delegation.internal.task.InvalidCallException;
import dev.turnout.delegation.progress.Subagent;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.Texts;
import java.time.Instant;
import java.util.List;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The actions {@code list}, {@code steer} and {@code stop}.
 *
 * @param reachable the caller's own running descendants
 */
record ChildControl(List<Child> reachable) {
    ObjectNode list(Instant now) {
        ObjectNode answer = Json.object().put("action", "list").put("count", reachable.size());
        ArrayNode subagents = answer.putArray("subagents");
        for (Child child : reachable) {
            Subagent state = child.snapshot();
            subagents
                    .addObject()
                    .put("subagent_id", state.id())
                    .put("parent_id", state.parentId())
                    .put("goal", state.goal())
                    .put("model", state.model())
                    .put("status", state.status())
                    .put("running_seconds", ResultEntry.seconds(state.elapsed(now)))
                    .put("accepting_steer", child.acceptsSteer())
                    .put("live_transcript", state.transcript());
        }
        return answer;
    }

    ObjectNode steer(String id, String message) throws InvalidCallException {
        if (!find(id).steer(message)) {
            throw new InvalidCallException(
                    id + " takes no more messages: it is ending, or has many unread. Wait for its result.");
        }
        return done("steer", id, "queued");
    }

    /** Stops a child and those below it; or given a call's id, all of that call. */
    ObjectNode stop(String id) throws InvalidCallException {
        List<Child> wholeCall =
                reachable.stream().filter(child -> child.tree().id().equals(id)).toList();
        (wholeCall.isEmpty() ? List.of(find(id)) : wholeCall).forEach(Child::stop);
        return done("stop", id, "interrupt_requested");
    }

    private Child find(String id) throws InvalidCallException {
        return reachable.stream()
                .filter(child -> child.id().equals(id))
                .findFirst()
                .orElseThrow(() -> new InvalidCallException("No child of yours named `" + Texts.line(id, 40)
                        + "` is running. It may have ended; the action `list` shows those that run."));
    }

    private static ObjectNode done(String action, String id, String status) {
        return Json.object().put("action", action).put("subagent_id", id).put("status", status);
    }
}
