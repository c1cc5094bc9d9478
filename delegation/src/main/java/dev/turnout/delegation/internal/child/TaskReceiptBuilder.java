package dev.turnout.delegation.internal.child;

import dev.turnout.delegation.internal.route.ChildRoute;
import dev.turnout.routing.Decision;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.internal.turn.FinishedTurn;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The sum of a child's turns, and the receipt of its task. */
final class TaskReceiptBuilder {
    /** The {@code route_id} of every task's receipt. It lists no calls, since its turns' receipts do. */
    private static final String ROUTE_ID = "delegate_task";

    private static final int MOST_NOTES = 20;

    /** What a task's receipt says before anything has run. */
    record Head(
            String id,
            Instant time,
            @Nullable String key,
            String session,
            String agent,
            @Nullable String parentId,
            String backend) {}

    private final Head head;
    private final TurnReceipts receipts;
    private final List<Receipt.Rung> attempts = new ArrayList<>();
    private final Set<CompletableFuture<?>> incomplete = ConcurrentHashMap.newKeySet();
    private final List<Decision> decisions = new ArrayList<>();
    private final Set<String> changes = new LinkedHashSet<>();
    private final Set<Receipt.CostSource> sources = new HashSet<>();
    private @Nullable ChildRoute route;
    private @Nullable BigDecimal attemptCost = BigDecimal.ZERO;
    private @Nullable Receipt lastAnswer;
    private boolean fellBack;
    private int turns;
    private long input;
    private long output;
    private BigDecimal known = BigDecimal.ZERO;
    private boolean unknown;

    TaskReceiptBuilder(Head head, @Nullable ChildRoute route, TurnReceipts receipts) {
        this.head = head;
        this.receipts = receipts;
        if (route != null) {
            begin(route);
        }
    }

    /** Begins an attempt on a route. */
    synchronized void begin(ChildRoute next) {
        route = next;
        lastAnswer = null;
        attemptCost = BigDecimal.ZERO;
        changes.addAll(next.notes());
    }

    /** Ends the turns since {@link #begin}, and returns what they came to. */
    Receipt.Rung end(@Nullable Boolean passed, boolean climbs) {
        awaitComplete();
        receipts.endAttempt(climbs);
        synchronized (this) {
            return new Receipt.Rung(
                    route == null ? null : route.label(),
                    model(),
                    attemptCost == null ? null : attemptCost.stripTrailingZeros(),
                    passed);
        }
    }

    synchronized void attempted(Receipt.Rung attempt) {
        attempts.add(attempt);
    }

    void add(Receipt interim, CompletableFuture<FinishedTurn> finished) {
        note(interim);
        CompletableFuture<?> counted = finished.thenAccept(turn -> count(turn.receipt()));
        incomplete.removeIf(CompletableFuture::isDone);
        incomplete.add(counted);
    }

    /** Takes the complete receipt of another program's turn. */
    void add(Receipt turn) {
        note(turn);
        count(turn);
    }

    /** Waits for the judges that are still out, whose cost is the task's too. */
    void awaitComplete() {
        incomplete.forEach(CompletableFuture::join);
    }

    synchronized int turns() {
        return turns;
    }

    synchronized @Nullable BigDecimal cost() {
        return unknown ? null : known.stripTrailingZeros();
    }

    synchronized BigDecimal knownCost() {
        return known.stripTrailingZeros();
    }

    synchronized @Nullable String model() {
        Receipt answer = lastAnswer;
        return answer != null
                ? answer.model()
                : sole().map(leg -> leg.target().model()).orElse(null);
    }

    synchronized void write(ObjectNode entry) {
        entry.putObject("tokens").put("input", input).put("output", output);
        entry.put("cost_usd", cost()).put("cost_status", costStatus());
        ArrayNode list = entry.putArray("attempts");
        attempts.forEach(attempt -> list.addObject()
                .put("label", attempt.label())
                .put("model", attempt.model())
                .put("cost_usd", attempt.costUsd())
                .put("passed", attempt.passed()));
    }

    synchronized Receipt receipt(ChildOutcome outcome, String verification) {
        Receipt.Result result = outcome.row().outcome;
        Receipt answer = lastAnswer;
        Optional<ChildRoute.Leg> leg =
                answer == null || route == null ? sole() : Optional.of(route.leg(answer.label()));
        String effort = leg.map(ChildRoute.Leg::effort).orElse(answer == null ? null : answer.reasoningEffort());
        return new Receipt(
                Receipt.VERSION,
                head.id(),
                head.time(),
                head.key(),
                head.session(),
                head.agent(),
                head.parentId(),
                ROUTE_ID,
                head.backend(),
                result,
                true,
                route == null ? null : route.label(),
                leg.map(served -> served.target().provider()).orElse(null),
                model(),
                effort,
                answer != null
                        ? answer.serviceTier()
                        : leg.map(ChildRoute.Leg::tier).orElse("normal"),
                fellBack,
                decisions,
                List.of(),
                changes.stream().limit(MOST_NOTES).toList(),
                cost(),
                known.stripTrailingZeros(),
                null,
                outcome.failureReason(),
                verification.equals("unchecked") ? null : new Receipt.Task(null, verification, attempts),
                null,
                null,
                result == Receipt.Result.REFUSED ? outcome.error() : null);
    }

    /** The model that is to answer. Under a router, nobody knows before the first turn. */
    private Optional<ChildRoute.Leg> sole() {
        return Optional.ofNullable(route)
                .filter(chosen -> chosen.legs().size() == 1
                        || chosen.routeConfig().route().backend().equals("passthrough"))
                .map(chosen -> chosen.legs().getFirst());
    }

    /** Keeps the reasons for the first model, and for each change of model. */
    private synchronized void note(Receipt turn) {
        turns += turn.outcome() == Receipt.Result.REFUSED && turn.calls().isEmpty() ? 0 : 1;
        fellBack |= turn.fallbackActivated();
        changes.addAll(turn.changes());
        boolean moved = lastAnswer == null || !Objects.equals(lastAnswer.label(), turn.label());
        if (moved && decisions.size() < MOST_NOTES) {
            decisions.addAll(turn.decisions());
        }
        if (turn.model() != null) {
            lastAnswer = turn;
        }
    }

    private synchronized void count(Receipt turn) {
        known = known.add(turn.knownCostUsd());
        unknown |= turn.costUsd() == null;
        attemptCost = attemptCost == null || turn.costUsd() == null ? null : attemptCost.add(turn.costUsd());
        receipts.add(turn, Objects.requireNonNull(route));
        for (Receipt.Attempt call : turn.calls()) {
            if (call.usage() != null) {
                input += call.usage().prompt();
                output += call.usage().output();
            }
            if (call.costSource() != null && call.costSource() != Receipt.CostSource.UNBILLED) {
                sources.add(call.costSource());
            }
        }
    }

    private String costStatus() {
        if (unknown) {
            return "unknown";
        }
        if (sources.equals(Set.of(Receipt.CostSource.SUBSCRIPTION))) {
            return "included";
        }
        return Set.of(Receipt.CostSource.PROVIDER).containsAll(sources) ? "actual" : "estimated";
    }
}
