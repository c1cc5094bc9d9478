package dev.turnout.ledger.internal;

import static java.util.Objects.requireNonNullElse;

import dev.turnout.ledger.internal.Sums.Count;
import dev.turnout.ledger.internal.Sums.Money;
import dev.turnout.routing.Receipt;
import dev.turnout.wire.Usage;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one receipt adds to the sums. Money comes from its calls alone, and a delegated task's receipt has none, so
 * each call counts once. Deleting a receipt subtracts what this gives then: a change here needs the sums rebuilt.
 */
final class ReceiptSums {
    private static final String TASK_ROUTE = "delegate_task";

    /** A provider that reports more for one call is wrong, and must not overflow the sums. Its cost counts as unknown. */
    private static final BigDecimal MOST_USD = BigDecimal.valueOf(100_000);

    private static final long MOST_TOKENS = 10_000_000_000L;

    final Receipt receipt;
    final SumKey head;
    final Map<SumKey, Sums> sums = new HashMap<>();
    final Map<Incident, String> incidents;

    ReceiptSums(Receipt receipt, String option) {
        this.receipt = receipt;
        head = new SumKey(
                receipt.routeId(),
                requireNonNullElse(receipt.key(), ""),
                option,
                requireNonNullElse(receipt.label(), ""),
                requireNonNullElse(receipt.provider(), ""),
                requireNonNullElse(receipt.model(), ""),
                false);
        incidents = Incident.in(receipt);
        Sums own = enter(head);
        incidents.keySet().forEach(incident -> own.add(incident.count(), 1));
        Receipt.Result outcome = receipt.outcome();
        if (isTask(receipt)) {
            own.add(Count.TASKS, 1);
            own.add(
                    Count.TASKS_UNFINISHED,
                    one(outcome == Receipt.Result.FAILED || outcome == Receipt.Result.CANCELLED));
            if (receipt.task() != null) {
                postAttempts(receipt.task(), own);
            }
        } else {
            own.add(Count.TURNS, 1);
            own.add(Count.ANSWERED, one(outcome == Receipt.Result.ANSWERED));
            own.add(Count.CANCELLED, one(outcome == Receipt.Result.CANCELLED));
            receipt.calls().forEach(this::post);
            compare(own);
            postAlternatives(own);
        }
    }

    /** The same receipt with nothing but its judge's failure, which the sums of older schemas lack. */
    ReceiptSums onlyJudgeFailure() {
        incidents.keySet().retainAll(Set.of(Incident.JUDGE_FAILURE));
        sums.clear();
        sums.computeIfAbsent(head, unused -> new Sums()).add(Count.JUDGE_FAILURES, incidents.size());
        return this;
    }

    private void postAlternatives(Sums own) {
        Receipt.Attempt answer = receipt.calls().stream()
                .filter(call -> call.purpose() == Receipt.Purpose.ANSWER)
                .findFirst()
                .orElse(null);
        BigDecimal served = answer == null ? null : credible(answer.costUsd());
        BigDecimal routed = credible(receipt.shadowCostUsd());
        if (served != null && routed != null) {
            own.add(Count.SHADOW_TURNS, 1);
            own.add(Money.SHADOW_SAVING, served.subtract(routed));
        }
        own.add(Count.SUBSCRIPTION_TURNS, one(receipt.sparedSubscription() != null));
        if (Boolean.TRUE.equals(receipt.sparedSubscription())) {
            Usage usage = answer == null ? null : answer.usage();
            own.add(Count.SPARED_TURNS, 1);
            own.add(
                    Count.SPARED_TOKENS,
                    usage == null ? 0 : Math.clamp(usage.prompt() + usage.output(), 0, MOST_TOKENS));
        }
    }

    static boolean isTask(Receipt receipt) {
        return receipt.routeId().equals(TASK_ROUTE) && receipt.calls().isEmpty();
    }

    private Sums enter(SumKey under) {
        Sums entry = sums.computeIfAbsent(under, unused -> new Sums());
        entry.add(Count.ENTRIES, 1);
        return entry;
    }

    private void post(Receipt.Attempt call) {
        boolean judge = call.purpose() == Receipt.Purpose.JUDGE;
        Sums entry = enter(new SumKey(
                head.route(), head.key(), head.option(), call.label(), call.provider(), call.model(), judge));
        BigDecimal known = credible(call.costUsd());
        BigDecimal cost = requireNonNullElse(known, BigDecimal.ZERO);
        entry.add(Count.UNPRICED_CALLS, one(known == null));
        entry.add(Money.COST, cost);
        BigDecimal estimate = credible(call.estimatedCostUsd());
        if (estimate != null) {
            entry.add(Count.ESTIMATED_CALLS, 1);
            entry.add(Money.ESTIMATED_COST, estimate);
        }
        switch (call.purpose()) {
            case ANSWER -> entry.add(Count.CALLS, 1);
            case FAILED -> entry.add(Count.FAILED_CALLS, 1);
            case DISCARDED -> {
                entry.add(Count.CALLS, 1);
                entry.add(Count.DISCARDED_CALLS, 1);
                entry.add(Money.DISCARDED_COST, cost);
            }
            case JUDGE -> {
                entry.add(Count.JUDGE_CALLS, 1);
                entry.add(Money.JUDGE_COST, cost);
            }
        }
        Usage usage = call.usage();
        if (usage != null && !judge) {
            entry.add(Count.PROMPT_TOKENS, Math.clamp(usage.prompt(), 0, MOST_TOKENS));
            entry.add(Count.CACHE_READ_TOKENS, Math.clamp(usage.cacheRead(), 0, MOST_TOKENS));
            entry.add(Count.CACHE_WRITE_TOKENS, Math.clamp(usage.cacheWrite() + usage.cacheWrite1h(), 0, MOST_TOKENS));
            entry.add(Count.OUTPUT_TOKENS, Math.clamp(usage.output(), 0, MOST_TOKENS));
        }
    }

    private void postAttempts(Receipt.Task task, Sums own) {
        own.add(Count.VERIFIED_TASKS, one("verified".equals(task.verification())));
        for (Receipt.Rung attempt : task.attempts()) {
            if (attempt.passed() != null) {
                String label =
                        attempt.label() == null ? head.option() : SumKey.option(attempt.label(), receipt.backend());
                Sums entry = enter(new SumKey(
                        head.route(), head.key(), label, head.label(), head.provider(), head.model(), false));
                entry.add(Count.CHECKED_ATTEMPTS, 1);
                entry.add(Count.PASSED_ATTEMPTS, one(attempt.passed()));
                entry.add(Money.CHECKED_COST, requireNonNullElse(credible(attempt.costUsd()), BigDecimal.ZERO));
            }
        }
    }

    private void compare(Sums own) {
        BigDecimal baseline = credible(receipt.baselineCostUsd());
        if (baseline == null || receipt.calls().stream().anyMatch(call -> credible(call.costUsd()) == null)) {
            return;
        }
        BigDecimal answer = BigDecimal.ZERO;
        for (Receipt.Attempt call : receipt.calls()) {
            BigDecimal cost = requireNonNullElse(call.costUsd(), BigDecimal.ZERO);
            own.add(Money.COMPARED_COST, cost);
            if (call.purpose() == Receipt.Purpose.JUDGE) {
                own.add(Money.COMPARED_JUDGE_COST, cost);
            } else if (call.purpose() == Receipt.Purpose.ANSWER) {
                answer = answer.add(cost);
            }
        }
        own.add(Count.COMPARED, 1);
        own.add(Money.BASELINE, baseline);
        if (answer.compareTo(baseline) < 0) {
            own.add(Count.OFFLOADED, 1);
            own.add(Money.OFFLOADED_COST, answer);
            own.add(Money.OFFLOADED_BASELINE, baseline);
        }
    }

    private static @Nullable BigDecimal credible(@Nullable BigDecimal usd) {
        return usd == null || usd.abs().compareTo(MOST_USD) > 0 ? null : usd;
    }

    private static int one(boolean condition) {
        return condition ? 1 : 0;
    }
}
