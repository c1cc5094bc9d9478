package dev.turnout.delegation.progress;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A child at one moment.
 *
 * @param treeId the id of the top-level call that it descends from
 * @param parentId null for a child of that call itself
 * @param goal its beginning, on one line
 * @param status {@code running}; then its result's status; or {@code unknown} if its process died
 * @param activity what it is doing, or else why it did not complete
 * @param label its option, profile or route
 * @param costUsd so far; null when any part is unknown
 * @param transcript the path of its live log
 * @param knownCostUsd of the calls whose cost is known
 * @param messagesRead how many steering messages it has been shown
 * @param checked null until a task with a check has ended
 */
public record Subagent(
        String id,
        String treeId,
        @Nullable String parentId,
        int taskIndex,
        String receiptId,
        String goal,
        String status,
        String activity,
        @Nullable String label,
        @Nullable String model,
        int apiCalls,
        @Nullable BigDecimal costUsd,
        Instant started,
        @Nullable Instant ended,
        @Nullable String transcript,
        BigDecimal knownCostUsd,
        int messagesRead,
        @Nullable Checked checked) {
    /**
     * How a checked task ended.
     *
     * @param output the end of what the check last printed
     * @param diff the path of its patch, if it changed anything
     */
    public record Checked(
            String verification,
            String command,
            String output,
            @Nullable String diff,
            boolean applied) {}

    public boolean running() {
        return status.equals("running");
    }

    /** How long it ran, or has run by now. */
    public Duration elapsed(Instant now) {
        return Duration.between(started, ended == null ? now : ended);
    }
}
