package dev.turnout.lab.internal.replay;

import dev.turnout.lab.internal.stats.Bootstrap;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Sums policies up and compares them, task by task, with the two models and with chance. */
final class Comparison {
    private static final MathContext MEAN = new MathContext(12);

    private final Bootstrap bootstrap;
    private final List<TaskResult> weak;
    private final List<TaskResult> strong;
    private final double[] weakScores;
    private final double[] strongScores;
    private final double[] weakCosts;
    private final double[] strongCosts;

    Comparison(List<TaskResult> weak, List<TaskResult> strong, Bootstrap bootstrap) {
        this.bootstrap = bootstrap;
        this.weak = weak;
        this.strong = strong;
        this.weakScores = scores(weak, TaskResult::assumed);
        this.strongScores = scores(strong, TaskResult::assumed);
        this.weakCosts = costs(weak, TaskResult::assumed);
        this.strongCosts = costs(strong, TaskResult::assumed);
    }

    /** Whether the strong model did better on a task. */
    boolean needsStrong(int task) {
        return strongScores[task] > weakScores[task];
    }

    /** The better run of each task, or of two equal ones the cheaper. */
    List<TaskResult> oracle() {
        return each(task ->
                needsStrong(task) || (strongScores[task] == weakScores[task] && strongCosts[task] < weakCosts[task])
                        ? strong.get(task)
                        : weak.get(task));
    }

    /** Whole tasks given to the strong model by lot, as often as makes the cost that of a policy. */
    List<TaskResult> randomMix(List<TaskResult> like) {
        double chance = Math.clamp(equalCostShare(like, TaskResult::assumed), 0, 1);
        return each(task -> weak.get(task).or(strong.get(task), chance));
    }

    List<TaskResult> each(IntFunction<TaskResult> trial) {
        return IntStream.range(0, weak.size()).mapToObj(trial).toList();
    }

    Policy sumUp(String name, boolean bound, List<TaskResult> trials) {
        double[] scores = scores(trials, TaskResult::assumed);
        ReplayCost cost = mean(trials, trial -> trial.assumed().cost());
        boolean baseline =
                List.of(Side.WEAK.id(), Side.STRONG.id(), Policy.RANDOM).contains(name);
        double switched = trials.stream().mapToDouble(TaskResult::switched).sum();
        Policy.Extreme assumed = extreme(trials, TaskResult::assumed, name, baseline);
        Map<RoutedRun.Choice, Double> turns = new LinkedHashMap<>();
        trials.forEach(trial -> trial.turns().forEach((choice, count) -> turns.merge(choice, count, Double::sum)));
        return new Policy(
                name,
                bound,
                assumed.score(),
                scored() ? Policy.Range.of(bootstrap.score(scores)) : null,
                cost.usd(),
                cost.usd() == null ? null : Policy.Range.of(bootstrap.mean(costs(trials, TaskResult::assumed))),
                cost.estimated(),
                trials.stream().mapToDouble(TaskResult::strongShare).average().orElseThrow(),
                switched,
                switched == 0 ? assumed : extreme(trials, TaskResult::hopeful, name, baseline),
                switched == 0 ? assumed : extreme(trials, TaskResult::pessimistic, name, baseline),
                mean(trials, TaskResult::judge).usd(),
                mean(trials, TaskResult::lostCache).usd(),
                assumed.vsWeak(),
                name.equals(Side.STRONG.id()) ? null : gap(scores, strongScores),
                assumed.vsRandom(),
                turns.entrySet().stream()
                        .map(entry -> new Policy.Turns(
                                entry.getKey().model(), entry.getKey().rule(), entry.getValue()))
                        .sorted(Comparator.comparingDouble(Policy.Turns::turns).reversed())
                        .toList());
    }

    private Policy.Extreme extreme(
            List<TaskResult> trials, Function<TaskResult, TaskResult.Case> which, String name, boolean baseline) {
        double[] scores = scores(trials, which);
        return new Policy.Extreme(
                scored() ? mean(scores) : null,
                mean(trials, trial -> which.apply(trial).cost()).usd(),
                name.equals(Side.WEAK.id()) ? null : gap(scores, weakScores),
                baseline ? null : gap(scores, chanceScores(trials, which)));
    }

    /**
     * What a random mix of the same cost scores on each task. Its share is itself estimated from noisy costs, so each
     * task also carries its own excess cost, valued at the mix's rate of score for money. That sums to nothing, and
     * puts the noise of the costs into the interval (the delta method).
     */
    private double[] chanceScores(List<TaskResult> trials, Function<TaskResult, TaskResult.Case> which) {
        double wanted = equalCostShare(trials, which);
        double share = Math.clamp(wanted, 0, 1);
        double[] costs = costs(trials, which);
        double rate = (mean(strongScores) - mean(weakScores)) / (mean(strongCosts) - mean(weakCosts));
        boolean matched = share == wanted && Double.isFinite(rate * mean(costs));
        return IntStream.range(0, trials.size())
                .mapToDouble(task -> {
                    double score = weakScores[task] + share * (strongScores[task] - weakScores[task]);
                    double cost = weakCosts[task] + share * (strongCosts[task] - weakCosts[task]);
                    return matched ? score + rate * (costs[task] - cost) : score;
                })
                .toArray();
    }

    /** Outside 0 to 1 where no mix costs that. Where costs cannot settle it, the policy's own share. */
    private double equalCostShare(List<TaskResult> trials, Function<TaskResult, TaskResult.Case> which) {
        double share = (mean(costs(trials, which)) - mean(weakCosts)) / (mean(strongCosts) - mean(weakCosts));
        return Double.isFinite(share)
                ? share
                : trials.stream().mapToDouble(TaskResult::strongShare).average().orElseThrow();
    }

    private Policy.@Nullable Gap gap(double[] scores, double[] others) {
        return scored() ? Policy.Gap.of(bootstrap.scoreDifference(scores, others)) : null;
    }

    private boolean scored() {
        return !Double.isNaN(weakScores[0]);
    }

    private static double[] scores(List<TaskResult> trials, Function<TaskResult, TaskResult.Case> which) {
        return trials.stream().map(which).mapToDouble(TaskResult.Case::score).toArray();
    }

    private static double[] costs(List<TaskResult> trials, Function<TaskResult, TaskResult.Case> which) {
        return trials.stream()
                .map(which)
                .map(TaskResult.Case::cost)
                .mapToDouble(ReplayCost::approximately)
                .toArray();
    }

    private static double mean(double[] values) {
        return Arrays.stream(values).average().orElseThrow();
    }

    private static ReplayCost mean(List<TaskResult> trials, Function<TaskResult, ReplayCost> cost) {
        ReplayCost total = ReplayCost.sum(trials.stream().map(cost));
        BigDecimal usd = total.usd();
        return usd == null
                ? total
                : new ReplayCost(
                        usd.divide(BigDecimal.valueOf(trials.size()), MEAN).stripTrailingZeros(), total.estimated());
    }
}
