package dev.turnout.routing.internal.recording;

import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at a task.
 *
 * @param model the model that made it or, in live traffic, the route
 * @param score from 0 to 1; null where nobody scored it
 * @param checkPassed what a real check said of its work; null where none ran
 * @param messages empty where only the outcome is known
 */
public record RecordedRun(
        String model,
        @Nullable Double score,
        @Nullable BigDecimal costUsd,
        @Nullable Boolean checkPassed,
        List<RecordedMessage> messages) {
    /** A run that no check has judged. */
    public RecordedRun(
            String model, @Nullable Double score, @Nullable BigDecimal costUsd, List<RecordedMessage> messages) {
        this(model, score, costUsd, null, messages);
    }

    public RecordedRun {
        messages = List.copyOf(messages);
    }
}
