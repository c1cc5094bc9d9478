package dev.turnout.lab.internal.eval;

import dev.turnout.lab.internal.stats.Bootstrap;
import dev.turnout.lab.internal.stats.Interval;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The figures of some trios, of which there is at least one. A task's runs are averaged first, so each task weighs the same. */
final class Scoreboard {
    private static final MathContext DIGITS = MathContext.DECIMAL64;

    /**
     * One arm's figures. Costs are the known ones, for each task.
     *
     * @param score null where nothing scores the tasks
     * @param runScores its accuracy in each run over the tasks
     * @param runCosts likewise its cost
     * @param noise the standard deviation of {@code runScores}; null without two
     */
    record Standing(
            Arm arm,
            @Nullable Interval score,
            List<Double> runScores,
            @Nullable Double noise,
            BigDecimal cost,
            Interval costInterval,
            List<BigDecimal> runCosts,
            List<RunResult.Use> uses) {

        /** Failed tasks are paid for too. Part of a score counts as that part of a task. */
        @Nullable
        BigDecimal costPerCompleted() {
            return score == null || score.estimate() == 0
                    ? null
                    : cost.divide(BigDecimal.valueOf(score.estimate()), DIGITS);
        }

        long unpriced() {
            return uses.stream().mapToLong(RunResult.Use::unpriced).sum();
        }

        /** Null for a judge, which counts in spend alone. */
        @Nullable
        Double callShare(RunResult.Use use) {
            long all = uses.stream()
                    .filter(each -> !each.judge())
                    .mapToLong(RunResult.Use::calls)
                    .sum();
            return use.judge() || all == 0 ? null : (double) use.calls() / all;
        }

        @Nullable
        Double spendShare(RunResult.Use use) {
            BigDecimal all = uses.stream().map(RunResult.Use::usd).reduce(BigDecimal.ZERO, BigDecimal::add);
            return all.signum() == 0 ? null : use.usd().divide(all, DIGITS).doubleValue();
        }
    }

    private final Bootstrap bootstrap;
    private final List<List<PairedRuns>> tasks;
    private final List<List<PairedRuns>> rounds;
    private final boolean scored;
    private final Map<Arm, Standing> standings = new EnumMap<>(Arm.class);

    Scoreboard(List<PairedRuns> trios, Bootstrap bootstrap) {
        this.bootstrap = bootstrap;
        this.tasks = grouped(trios, trio -> trio.task().digest());
        this.rounds = comparableRounds(trios, tasks.size());
        this.scored = trios.getFirst().weak().score() != null;
        for (Arm arm : Arm.values()) {
            standings.put(arm, standing(arm, trios));
        }
    }

    int tasks() {
        return tasks.size();
    }

    boolean scored() {
        return scored;
    }

    Standing of(Arm arm) {
        return Objects.requireNonNull(standings.get(arm));
    }

    AccuracyGap gap(Arm first, Arm second) {
        Double one = of(first).noise();
        Double other = of(second).noise();
        Double noise = one == null || other == null ? null : Math.sqrt((one * one + other * other) / 2);
        return new AccuracyGap(
                first, second, bootstrap.scoreDifference(scores(tasks, first), scores(tasks, second)), noise, tasks());
    }

    private Standing standing(Arm arm, List<PairedRuns> trios) {
        List<BigDecimal> costs = costs(tasks, arm);
        double[] runScores = scored ? scores(rounds, arm) : new double[0];
        return new Standing(
                arm,
                scored ? bootstrap.score(scores(tasks, arm)) : null,
                Arrays.stream(runScores).boxed().toList(),
                runScores.length < 2 ? null : deviation(runScores),
                mean(costs),
                bootstrap.mean(
                        costs.stream().mapToDouble(BigDecimal::doubleValue).toArray()),
                costs(rounds, arm),
                RunResult.Use.merged(trios.stream().flatMap(trio -> trio.run(arm).uses().stream())));
    }

    /** Those that reached at least half of the tasks, cut to the tasks that they share: other tasks would pass for noise. */
    private static List<List<PairedRuns>> comparableRounds(List<PairedRuns> trios, int tasks) {
        List<PairedRuns> inFull = grouped(trios, PairedRuns::round).stream()
                .filter(round -> 2 * round.size() >= tasks)
                .flatMap(List::stream)
                .toList();
        long rounds = inFull.stream().map(PairedRuns::round).distinct().count();
        List<PairedRuns> shared = grouped(inFull, trio -> trio.task().digest()).stream()
                .filter(task -> task.size() == rounds)
                .flatMap(List::stream)
                .toList();
        return grouped(shared, PairedRuns::round);
    }

    private static List<List<PairedRuns>> grouped(List<PairedRuns> trios, Function<PairedRuns, Object> by) {
        return List.copyOf(trios.stream()
                .collect(Collectors.groupingBy(by, LinkedHashMap::new, Collectors.toList()))
                .values());
    }

    private static double[] scores(List<List<PairedRuns>> groups, Arm arm) {
        return groups.stream()
                .mapToDouble(group -> group.stream()
                        .mapToDouble(
                                trio -> Objects.requireNonNull(trio.run(arm).score()))
                        .average()
                        .orElseThrow())
                .toArray();
    }

    private static List<BigDecimal> costs(List<List<PairedRuns>> groups, Arm arm) {
        return groups.stream()
                .map(group -> mean(
                        group.stream().map(trio -> trio.run(arm).knownCost()).toList()))
                .toList();
    }

    private static BigDecimal mean(List<BigDecimal> amounts) {
        return amounts.stream()
                .reduce(BigDecimal.ZERO, BigDecimal::add)
                .divide(BigDecimal.valueOf(amounts.size()), DIGITS)
                .stripTrailingZeros();
    }

    private static double deviation(double[] values) {
        double mean = Arrays.stream(values).average().orElseThrow();
        return Math.sqrt(
                Arrays.stream(values).map(value -> Math.pow(value - mean, 2)).sum() / (values.length - 1));
    }
}
