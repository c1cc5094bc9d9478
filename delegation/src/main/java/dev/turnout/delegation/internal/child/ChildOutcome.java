package dev.turnout.delegation.internal.child;

import dev.turnout.delegation.internal.agent.Agent;
import dev.turnout.delegation.internal.settings.KnownSecrets;
import dev.turnout.engine.internal.allowance.Budget;
import dev.turnout.engine.internal.call.ProviderCall;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Receipt.Result;
import dev.turnout.wire.internal.Texts;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A row of the table of results.
 *
 * @param failureReason a short code for programs
 * @param error a sentence for people and models
 */
record ChildOutcome(
        Row row,
        @Nullable String summary,
        @Nullable String failureReason,
        @Nullable String error) {
    enum Row {
        COMPLETED("completed", "completed", false, Result.ANSWERED),
        CUT_SHORT("completed", "completed", true, Result.ANSWERED),
        OUT_OF_ITERATIONS("completed", "max_iterations", true, Result.ANSWERED),
        SILENT("failed", "completed", false, Result.FAILED),
        SILENT_TO_THE_END("failed", "max_iterations", true, Result.FAILED),
        FAILED("failed", "error", false, Result.FAILED),
        CHECK_FAILED("failed", "check_failed", false, Result.FAILED),
        LIMITED("failed", "error", false, Result.REFUSED),
        OUT_OF_BUDGET("interrupted", Budget.SPENT, true, Result.REFUSED),
        STOPPED("interrupted", "interrupted", false, Result.CANCELLED),
        TIMED_OUT("timeout", "timeout", false, Result.FAILED),
        STALLED("stalled", "stalled", false, Result.FAILED),
        CRASHED("error", "error", false, Result.FAILED),
        REFUSED("error", "error", false, Result.REFUSED);

        final String status;
        final String exitReason;
        final boolean truncated;
        final Result outcome;

        Row(String status, String exitReason, boolean truncated, Result outcome) {
            this.status = status;
            this.exitReason = exitReason;
            this.truncated = truncated;
            this.outcome = outcome;
        }
    }

    /** Servers that do not separate a model's reasoning leave it at the start, and some leave out the opening tag. */
    private static final Pattern INLINE_THINKING =
            Pattern.compile("(?s)\\A\\s*+(?:<think(?:ing)?>.*?(?:</think(?:ing)?>|\\z)|[^`<]*+</think>)");

    static final ChildOutcome STOPPED = new ChildOutcome(Row.STOPPED, null, null, null);

    static ChildOutcome of(Agent.Ending ending) {
        String said = INLINE_THINKING.matcher(ending.text()).replaceFirst("").strip();
        String text = said.isEmpty() ? null : said;
        return switch (ending) {
            case Agent.Ending.Answered answered ->
                text == null
                        ? new ChildOutcome(
                                Row.SILENT, null, ProviderCall.EMPTY_REPLY, "The model ended without an answer.")
                        : new ChildOutcome(answered.cut() ? Row.CUT_SHORT : Row.COMPLETED, text, null, null);
            case Agent.Ending.OutOfIterations spent ->
                text == null
                        ? new ChildOutcome(
                                Row.SILENT_TO_THE_END,
                                null,
                                "max_iterations",
                                "The child used all of delegation.max_iterations and gave no answer. Narrow the task, or raise that.")
                        : new ChildOutcome(Row.OUT_OF_ITERATIONS, text, null, null);
            case Agent.Ending.Stopped stopped -> new ChildOutcome(Row.STOPPED, text, null, null);
            case Agent.Ending.Failed failed ->
                new ChildOutcome(row(failed.failure()), text, failed.failure().code(), describe(failed.failure()));
        };
    }

    /** Whether the agent stopped of its own accord or for want of turns, so that there is work to check. */
    boolean finished() {
        return row.outcome == Result.ANSWERED || row == Row.SILENT || outOfTurns();
    }

    boolean outOfTurns() {
        return row == Row.OUT_OF_ITERATIONS || row == Row.SILENT_TO_THE_END;
    }

    ChildOutcome saying(@Nullable String otherSummary) {
        return new ChildOutcome(row, otherSummary, failureReason, error);
    }

    ChildOutcome redacted(KnownSecrets secrets) {
        return new ChildOutcome(
                row,
                summary == null ? null : secrets.redact(summary),
                failureReason,
                error == null ? null : secrets.redact(error));
    }

    private static Row row(CallException failure) {
        return switch (failure.code()) {
            case Budget.SPENT -> Row.OUT_OF_BUDGET;
            case ProviderCall.EMPTY_REPLY -> Row.SILENT;
            default -> failure.kind() == CallException.Kind.LIMIT ? Row.LIMITED : Row.FAILED;
        };
    }

    private static String describe(CallException failure) {
        String message = Texts.middle(failure.getMessage(), 2000);
        return failure.kind() == CallException.Kind.LIMIT
                ? message
                : "The model call failed with " + failure.summary() + ": " + message;
    }
}
