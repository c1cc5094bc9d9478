package dev.turnout.routing.internal.turn;

import dev.turnout.routing.Receipt;
import java.time.Duration;
import java.util.List;

/** One call to one target with its retries, of which the last says how it ended. */
public record CallRecord(List<Try> tries) {
    /** An attempt, and how long after the turn's start it was sent. */
    public record Try(Receipt.Attempt attempt, Duration offset) {}

    /** Whether an attempt went wrong. One that was cancelled did not. */
    public static boolean failed(Receipt.Attempt attempt) {
        return attempt.error() != null && !attempt.error().equals("cancelled");
    }

    public boolean failed() {
        return failed(last());
    }

    public Receipt.Attempt last() {
        return tries.getLast().attempt();
    }

    /** Whether this was the client's answer or failed to be, unlike a judge's call or a discarded reply. */
    public boolean answering() {
        return last().purpose() == Receipt.Purpose.ANSWER || last().purpose() == Receipt.Purpose.FAILED;
    }

    /** From the first attempt's start to the last one's end. */
    public Duration latency() {
        return tries.getLast().offset().minus(tries.getFirst().offset()).plusMillis(last().latencyMs());
    }
}
