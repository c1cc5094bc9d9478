package dev.turnout.lab.internal.eval;

import dev.turnout.engine.internal.ConversationRecorder;
import dev.turnout.engine.internal.TurnTranscript;
import dev.turnout.engine.internal.call.ProviderCall;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.Target;
import dev.turnout.routing.internal.recording.RecordedTask;
import dev.turnout.routing.internal.turn.FinishedTurn;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows the turns of one run: what was said, what it cost, and how the last one ended. */
final class RunRecorder {
    /** The model's own failures. Any other says nothing about it. */
    private static final List<String> FAIR_FAILURES = List.of("context_length_exceeded", ProviderCall.EMPTY_REPLY);

    private final PlannedRun slot;
    private final ConversationRecorder minutes;
    private List<RunResult.Use> uses = List.of();
    private @Nullable Receipt last;
    private @Nullable CallException failure;

    RunRecorder(PlannedRun slot) {
        this.slot = slot;
        this.minutes = new ConversationRecorder(
                slot.task().id(), null, slot.contestant().name());
    }

    /** Sub-agents count in the cost, but a recorded run holds one conversation. */
    synchronized void heard(TurnTranscript turn) {
        if (turn.receipt().agent() == null) {
            minutes.add(turn);
        }
    }

    synchronized void finished(FinishedTurn turn) {
        Receipt receipt = turn.receipt();
        List<String> answerers = slot.contestant().routeConfig().answerers().stream()
                .map(Target::name)
                .toList();
        uses = RunResult.Use.merged(Stream.concat(
                uses.stream(),
                receipt.calls().stream().map(call -> RunResult.Use.of(call, !answerers.contains(call.label())))));
        if (last == null || !receipt.time().isBefore(last.time())) {
            last = receipt;
            failure = turn.failure();
        }
    }

    synchronized List<RunResult.Use> uses() {
        return uses;
    }

    /** Why the run must not count, whatever it scored. */
    synchronized Optional<String> spoiled() {
        if (last == null) {
            return Optional.of("no call reached the gateway");
        }
        return Optional.ofNullable(failure)
                .filter(cause -> cause.kind() != CallException.Kind.CANCELLED && !FAIR_FAILURES.contains(cause.code()))
                .map(cause -> "its last turn failed with " + cause.summary());
    }

    synchronized RecordedTask transcript() {
        return minutes.task();
    }
}
