package dev.turnout.lab.internal.eval;

import dev.turnout.engine.internal.AnsweredTurn;
import dev.turnout.engine.internal.LocalTurn;
import dev.turnout.engine.internal.Minutes;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.Target;
import dev.turnout.routing.internal.recording.RecordedTask;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows the turns of one run: what was said, what it cost, and how the last one ended. */
final class Meter {
    /** The model's own failures. Any other says nothing about it. */
    private static final List<String> FAIR_FAILURES = List.of("context_length_exceeded", LocalTurn.EMPTY_REPLY);

    private final Slot slot;
    private final Minutes minutes;
    private List<Run.Use> uses = List.of();
    private @Nullable Receipt last;

    Meter(Slot slot) {
        this.slot = slot;
        this.minutes = new Minutes(slot.task().id(), null, slot.contestant().name());
    }

    /** Sub-agents count in the cost, but a recorded run holds one conversation. */
    synchronized void heard(AnsweredTurn turn) {
        if (turn.receipt().agent() == null) {
            minutes.add(turn);
        }
    }

    synchronized void finished(Receipt receipt) {
        List<String> answerers = slot.contestant().offering().answerers().stream()
                .map(Target::name)
                .toList();
        uses = Run.Use.merged(Stream.concat(
                uses.stream(),
                receipt.calls().stream().map(call -> Run.Use.of(call, !answerers.contains(call.label())))));
        if (last == null || !receipt.time().isBefore(last.time())) {
            last = receipt;
        }
    }

    synchronized List<Run.Use> uses() {
        return uses;
    }

    /** Why the run must not count, whatever it scored. */
    synchronized Optional<String> spoiled() {
        if (last == null) {
            return Optional.of("no call reached the gateway");
        }
        String error = Objects.requireNonNullElse(last.error(), "");
        boolean failed = last.outcome() == Receipt.Result.FAILED || last.outcome() == Receipt.Result.REFUSED;
        return failed && FAIR_FAILURES.stream().noneMatch(error::endsWith)
                ? Optional.of("its last turn failed with " + error)
                : Optional.empty();
    }

    synchronized RecordedTask transcript() {
        return minutes.task();
    }
}
