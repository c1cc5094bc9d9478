package dev.turnout.delegation.internal.child;

import dev.turnout.delegation.progress.Subagent;
import dev.turnout.routing.Receipt;
import dev.turnout.wire.internal.Json;
import java.math.BigDecimal;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Writes one element of {@code results}. */
public final class ResultEntry {
    private ResultEntry() {}

    static ObjectNode of(Child child, ChildOutcome outcome, Receipt receipt, ObjectNode details, String missedSteer) {
        Subagent state = child.snapshot();
        ObjectNode entry = Json.object()
                .put("task_index", state.taskIndex())
                .put("status", outcome.row().status)
                .put("summary", outcome.summary());
        putIfPresent(entry, "error", outcome.error());
        entry.put("verification", "unchecked");
        entry.put("api_calls", state.apiCalls())
                .put("duration_seconds", child.refused() ? BigDecimal.ZERO : seconds(state.elapsed(receipt.time())));
        ObjectNode route = (ObjectNode) Json.MAPPER.readTree(receipt.toJson());
        if (child.refused()) {
            return entry.set("route", route.put("refused", true));
        }
        entry.put("subagent_id", state.id())
                .put("model", state.model())
                .put("exit_reason", outcome.row().exitReason)
                .put("truncated", outcome.row().truncated);
        putIfPresent(entry, "failure_reason", outcome.failureReason());
        putIfPresent(entry, "missed_steer", missedSteer.isEmpty() ? null : missedSteer);
        child.receiptBuilder.write(entry);
        if (!child.subtasks().isEmpty()) {
            entry.put("children_cost_usd", Child.treeCost(child.subtasks()));
        }
        entry.putNull("check").putNull("diff").put("applied", false).putArray("files_changed");
        entry.putArray("tool_trace");
        entry.setAll(details);
        return entry.put("live_transcript", state.transcript()).set("route", route);
    }

    /** What is said of a child whose process died before it ended. */
    public static ObjectNode unknown(Child child) {
        Subagent state = child.snapshot();
        ObjectNode entry = Json.object()
                .put("task_index", state.taskIndex())
                .put("status", "unknown")
                .putNull("summary")
                .put(
                        "error",
                        "Its process ended while this child was running. It may have changed files; read its transcript before you repeat the task.")
                .put("goal", state.goal())
                .put("live_transcript", state.transcript());
        entry.putObject("route")
                .put("id", state.receiptId())
                .put("backend", child.tree.routing().backend())
                .put("label", state.label())
                .put("complete", false);
        return entry;
    }

    public static BigDecimal seconds(Duration time) {
        return BigDecimal.valueOf(time.toMillis() / 10, 2);
    }

    private static void putIfPresent(ObjectNode entry, String field, @Nullable String value) {
        if (value != null) {
            entry.put(field, value);
        }
    }
}
