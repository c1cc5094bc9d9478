package dev.turnout.routing.internal.turn;

import dev.turnout.routing.CallException;
import dev.turnout.routing.Outcome;
import dev.turnout.routing.Receipt;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A turn whose every call has ended. This one record feeds the statistics, the metrics, the logs and the traces.
 *
 * @param asked holds the conversation, so an observer must not keep or print it
 * @param choice null if the router failed
 * @param calls the receipt's attempts, by the call that made them
 * @param total the time until the answer had ended, without any later work
 */
public record FinishedTurn(
        TurnRequest asked,
        Receipt receipt,
        @Nullable CallException failure,
        @Nullable Choice choice,
        List<CallRecord> calls,
        Duration total) {
    /** The model that the router chose, before any fallback, and how long that took. */
    public record Choice(String model, Duration time) {
        static Choice of(Outcome outcome, Duration time) {
            return new Choice(
                    switch (outcome) {
                        case Outcome.Send send -> send.candidates().getFirst().model();
                        case Outcome.Serve serve -> serve.call().target().model();
                        case Outcome.Say say -> say.decision().selectedModel();
                    },
                    time);
        }
    }

    public Route route() {
        return asked.route();
    }

    public @Nullable String selected() {
        return choice == null ? null : choice.model();
    }

    /** The time until the router had decided or failed. */
    public Duration routing() {
        return choice == null ? total : choice.time();
    }

    @Override
    public String toString() {
        return receipt.id();
    }
}
