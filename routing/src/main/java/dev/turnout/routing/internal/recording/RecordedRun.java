package dev.turnout.routing.internal.recording;

import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at a task.
 *
 * @param model the model that made it or, in live traffic, the route
 * @param score from 0 to 1; null where nobody scored it
 * @param messages empty where only the outcome is known
 */
public record RecordedRun(
        String model, @Nullable Double score, @Nullable BigDecimal costUsd, List<RecordedMessage> messages) {
    public RecordedRun {
        messages = List.copyOf(messages);
    }
}
