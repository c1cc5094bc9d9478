package dev.turnout.routing.internal.recording;

import dev.turnout.wire.Message;
import dev.turnout.wire.Usage;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * A message of a run, and what is known of the call that wrote it.
 *
 * @param model who wrote it, where that may not be the run's model
 * @param restart whether the client's history begins anew here, as it does after a summary
 */
public record RecordedMessage(
        Message message,
        @Nullable String model,
        @Nullable Usage usage,
        @Nullable BigDecimal costUsd,
        boolean restart) {
    public static RecordedMessage of(Message message) {
        return new RecordedMessage(message, null, null, null, false);
    }

    /** Whether the recording says anything of a call behind this message. */
    public boolean called() {
        return model != null || usage != null || costUsd != null;
    }
}
