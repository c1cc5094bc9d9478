package dev.turnout.lab.internal.report;

import static dev.turnout.lab.internal.present.Figures.dollars;

import dev.turnout.ledger.internal.SumKey;
import dev.turnout.ledger.internal.Sums;
import dev.turnout.ledger.internal.Sums.Count;
import dev.turnout.ledger.internal.Sums.Money;
import dev.turnout.wire.internal.Json;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Some of a report's receipts, and the whole of which they are a share. */
public record Group(String name, Sums sums, Sums whole) {
    private static final List<Count> PUBLISHED = List.of(
            Count.TURNS,
            Count.ANSWERED,
            Count.FAILED,
            Count.CANCELLED,
            Count.REFUSED,
            Count.ESCALATIONS,
            Count.FALLBACKS,
            Count.TASKS,
            Count.TASKS_UNFINISHED,
            Count.TASKS_REFUSED,
            Count.CHECKED_ATTEMPTS,
            Count.PASSED_ATTEMPTS,
            Count.VERIFIED_TASKS,
            Count.CALLS,
            Count.DISCARDED_CALLS,
            Count.FAILED_CALLS,
            Count.JUDGE_CALLS,
            Count.JUDGE_FAILURES,
            Count.SHADOW_TURNS,
            Count.SUBSCRIPTION_TURNS,
            Count.SPARED_TURNS,
            Count.SPARED_TOKENS,
            Count.UNPRICED_CALLS,
            Count.ESTIMATED_CALLS,
            Count.PROMPT_TOKENS,
            Count.CACHE_READ_TOKENS,
            Count.CACHE_WRITE_TOKENS,
            Count.OUTPUT_TOKENS);

    /** The dearest first. A row that would show only zeros, such as the route of tasks' receipts, is left out. */
    static List<Group> of(List<Map.Entry<SumKey, Sums>> heads, Grouping by, Sums whole) {
        Map<String, Sums> named = new TreeMap<>();
        heads.forEach(entry -> named.merge(by.name(entry.getKey()), entry.getValue(), Sums::plus));
        List<Count> shown = switch (by) {
            case MODEL -> List.of(Count.CALLS, Count.JUDGE_CALLS, Count.FAILED_CALLS);
            case OPTION -> List.of(Count.TURNS, Count.TASKS, Count.CHECKED_ATTEMPTS);
            default -> List.of(Count.TURNS);
        };
        return named.entrySet().stream()
                .map(entry -> new Group(entry.getKey(), entry.getValue(), whole))
                .filter(group -> shown.stream().anyMatch(count -> group.count(count) > 0))
                .sorted(Comparator.comparing(Group::knownCost).reversed())
                .toList();
    }

    public long count(Count count) {
        return sums.count(count);
    }

    public BigDecimal knownCost() {
        return sums.usd(Money.COST);
    }

    /** Null when any call's is unknown. */
    public @Nullable BigDecimal cost() {
        return count(Count.UNPRICED_CALLS) > 0 ? null : knownCost();
    }

    boolean onlyJudges() {
        return count(Count.JUDGE_CALLS) > 0 && count(Count.CALLS) == 0 && count(Count.TURNS) == 0;
    }

    /** Null for a judge, which counts in spend alone. */
    public @Nullable Double callShare() {
        long all = whole.count(Count.CALLS);
        return all == 0 || onlyJudges() ? null : (double) count(Count.CALLS) / all;
    }

    /** Of the known spend. Null where nothing is known of this group's. */
    public @Nullable Double spendShare() {
        return cost() == null && knownCost().signum() == 0 ? null : ratio(knownCost(), whole.usd(Money.COST));
    }

    /** Of the attempts that a check judged. */
    public @Nullable Double passRate() {
        return sums.share(Count.PASSED_ATTEMPTS, Count.CHECKED_ATTEMPTS);
    }

    /** What checked attempts cost, the failed ones too, for each task that was verified. */
    public @Nullable BigDecimal costPerVerifiedTask() {
        long verified = count(Count.VERIFIED_TASKS);
        return verified == 0
                ? null
                : sums.usd(Money.CHECKED_COST).divide(BigDecimal.valueOf(verified), MathContext.DECIMAL64);
    }

    public @Nullable Double cacheRate() {
        return sums.share(Count.CACHE_READ_TOKENS, Count.PROMPT_TOKENS);
    }

    /** An estimate, over the turns whose prices are known; null if there are none. A loss is negative. */
    public @Nullable BigDecimal saving() {
        return count(Count.COMPARED) == 0 ? null : sums.usd(Money.BASELINE).subtract(sums.usd(Money.COMPARED_COST));
    }

    /** An estimate of what shadow routes would have saved; null if there were none. A loss is negative. */
    public @Nullable BigDecimal shadowSaving() {
        return count(Count.SHADOW_TURNS) == 0 ? null : sums.usd(Money.SHADOW_SAVING);
    }

    /** Whether the judge failed on most of the turns that needed it. */
    boolean judgeIsBroken() {
        return count(Count.JUDGE_FAILURES) > 0
                && 2 * count(Count.JUDGE_FAILURES)
                        >= Math.min(
                                count(Count.TURNS), Math.max(count(Count.JUDGE_CALLS), count(Count.JUDGE_FAILURES)));
    }

    public @Nullable Double savingShare() {
        BigDecimal saving = saving();
        return saving == null ? null : ratio(saving, sums.usd(Money.BASELINE));
    }

    /** What allowances and budgets counted for calls whose cost is unknown. */
    public BigDecimal estimatedCost() {
        return sums.usd(Money.ESTIMATED_COST);
    }

    /** The calls that have neither a cost nor an estimate. */
    long uncountedCalls() {
        return count(Count.UNPRICED_CALLS) - count(Count.ESTIMATED_CALLS);
    }

    public String spendInWords() {
        BigDecimal counted = knownCost().add(estimatedCost());
        String amount = dollars(counted)
                + (count(Count.ESTIMATED_CALLS) > 0 ? " (" + dollars(estimatedCost()) + " estimated)" : "");
        return uncountedCalls() == 0 ? amount : counted.signum() == 0 ? "unknown" : "at least " + amount;
    }

    public ObjectNode json() {
        ObjectNode json = Json.object()
                .put("cost_usd", cost())
                .put("known_cost_usd", knownCost())
                .put("estimated_cost_usd", estimatedCost())
                .put("counted_cost_usd", knownCost().add(estimatedCost()))
                .put("judge_cost_usd", sums.usd(Money.JUDGE_COST))
                .put("discarded_cost_usd", sums.usd(Money.DISCARDED_COST))
                .put("call_share", callShare())
                .put("spend_share", spendShare())
                .put("cache_rate", cacheRate())
                .put("shadow_saving_usd", shadowSaving())
                .put("shadow_saving_is_estimate", true)
                .put("pass_rate", passRate())
                .put("cost_per_verified_task_usd", costPerVerifiedTask());
        PUBLISHED.forEach(count -> json.put(count.name().toLowerCase(Locale.ROOT), count(count)));
        json.putObject("saving")
                .put("estimate", true)
                .put("usd", saving())
                .put("share", savingShare())
                .put("baseline_cost_usd", saving() == null ? null : sums.usd(Money.BASELINE))
                .put("turns", count(Count.COMPARED));
        return json;
    }

    static @Nullable Double ratio(BigDecimal part, BigDecimal whole) {
        return whole.signum() == 0
                ? null
                : part.divide(whole, MathContext.DECIMAL64).doubleValue();
    }
}
