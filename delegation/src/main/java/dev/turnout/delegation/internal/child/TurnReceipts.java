package dev.turnout.delegation.internal.child;

import dev.turnout.delegation.internal.route.ChildRoute;
import dev.turnout.ledger.internal.Receipts;
import dev.turnout.ledger.internal.SumKey;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.Target;
import dev.turnout.routing.Turn;
import dev.turnout.routing.internal.turn.BaselineCost;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Adds to the receipts of a task's turns what only the task knows: what each would have cost on the top rung, and for
 * a checked task which rung it ran on.
 */
final class TurnReceipts {
    private final Receipts store;
    private final String taskId;
    private final String backend;
    private final List<Target> top;
    private final boolean checked;
    private final List<Receipt> ofAttempt = new ArrayList<>();
    private Turn.@Nullable Previous previous;

    TurnReceipts(Receipts store, TaskReceiptBuilder.Head task, @Nullable ChildRoute top, boolean checked) {
        this.store = store;
        this.taskId = task.id();
        this.backend = task.backend();
        this.checked = checked;
        // A stand-in for an outage is not what the top rung would have run on.
        this.top = top == null
                ? List.of()
                : top.routeConfig().route().targets().stream()
                        .filter(target -> !Objects.requireNonNullElse(
                                        top.routeConfig().route().fallbacks(), List.<Target>of())
                                .contains(target))
                        .toList();
    }

    /** Takes a complete receipt, which the ledger has been given as it is. */
    synchronized void add(Receipt turn, ChildRoute route) {
        if (top.isEmpty() && !checked) {
            return;
        }
        String rung = route.label();
        Receipt amended = turn.within(
                taskId,
                baseline(turn, route),
                checked ? new Receipt.Task(rung == null ? null : SumKey.option(rung, backend), null, List.of()) : null);
        store.record(amended);
        if (checked) {
            ofAttempt.add(amended);
        }
    }

    /** The top rung alone would not have made the turns of an attempt that is left for a higher one. */
    synchronized void endAttempt(boolean climbs) {
        ofAttempt.stream()
                .filter(turn -> climbs && turn.baselineCostUsd() != null)
                .forEach(turn -> store.record(turn.within(taskId, BigDecimal.ZERO, turn.task())));
        ofAttempt.clear();
        previous = null;
    }

    private @Nullable BigDecimal baseline(Receipt turn, ChildRoute route) {
        Target served = route.leg(turn.label()).target();
        if (top.isEmpty()
                || turn.outcome() != Receipt.Result.ANSWERED
                || top.stream()
                        .anyMatch(target -> target.name().equals(served.name())
                                && target.model().equals(served.model()))) {
            return turn.baselineCostUsd();
        }
        BigDecimal baseline = new BaselineCost(
                        Stream.concat(Stream.of(served), top.stream()).toList(), previous, turn.time())
                .of(served, turn.calls(), turn.serviceTier());
        turn.calls().stream()
                .filter(call -> call.purpose() == Receipt.Purpose.ANSWER)
                .forEach(answer -> previous = new Turn.Previous(
                        served.name(), answer.usage(), turn.time().plusMillis(answer.latencyMs())));
        return baseline;
    }
}
