package dev.turnout.lab.internal.replay;

import dev.turnout.lab.internal.present.ProgressMeter;
import dev.turnout.lab.internal.stats.Bootstrap;
import dev.turnout.routing.internal.price.PriceLookup;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** {@code turnout replay --ladder}: what checking finished work, and starting again on a better model, would have given. */
public final class LadderReplay {
    private static final int CURVE_STEPS = 10;

    /** The rates simulate the check. With neither, the recorded checks count. */
    public record Order(
            Path recording,
            List<String> models,
            @Nullable Double falseAccept,
            @Nullable Double falseReject,
            @Nullable Path prices,
            long seed,
            Path home) {}

    /**
     * All that was found, as {@code --json} prints it.
     *
     * @param check {@code simulated}, {@code recorded} or {@code perfect}
     * @param curve the ladder under simulated checks, from a perfect one to one that passes everything
     */
    record Results(
            int version,
            String recording,
            List<String> ladder,
            int tasks,
            int tasksLeftOut,
            String check,
            @Nullable Double falseAccept,
            @Nullable Double falseReject,
            long seed,
            List<Row> policies,
            List<Point> curve) {
        Row ladderRow() {
            return policies.get(ladder.size());
        }
    }

    /** One policy, with the fields of a {@link Policy} that apply. The gap to strong is that to the last rung. */
    record Row(
            String name,
            boolean bound,
            boolean simulated,
            double score,
            Policy.Range scoreInterval,
            BigDecimal costUsdPerTask,
            Policy.Range costInterval,
            boolean costEstimated,
            Policy.@Nullable Gap vsStrong,
            Policy.@Nullable Gap vsRandom) {}

    record Point(double falseAccept, double score, BigDecimal costUsdPerTask) {}

    private final Order order;
    private final LadderRuns runs;
    private final Bootstrap bootstrap;

    private LadderReplay(Order order, LadderRuns runs) {
        this.order = order;
        this.runs = runs;
        this.bootstrap = new Bootstrap(order.seed());
    }

    public static Replay.Report run(Order order, InstantSource clock, ProgressMeter progress) {
        RecordedPrices prices =
                new RecordedPrices(List.of(), PriceLookup.in(order.home()), order.prices(), clock.instant());
        Results results =
                new LadderReplay(order, LadderRuns.read(order.recording(), order.models(), prices, progress)).results();
        return new Replay.Report(new LadderFinding(results).write(), Replay.JSON.valueToTree(results));
    }

    private Results results() {
        boolean simulated = order.falseAccept() != null || order.falseReject() != null;
        double falseAccept = Objects.requireNonNullElse(order.falseAccept(), 0.0);
        double falseReject = Objects.requireNonNullElse(order.falseReject(), 0.0);
        String check = simulated ? "simulated" : runs.checksRecorded() ? "recorded" : "perfect";
        List<LadderRuns.Expected> alone =
                IntStream.range(0, runs.models().size()).mapToObj(runs::alone).toList();
        LadderRuns.Expected ladder =
                runs.ladder(simulated ? LadderRuns.simulated(falseAccept, falseReject) : LadderRuns::recorded);
        RandomMix mix = RandomMix.best(alone, ladder.cost());

        List<Row> rows = new ArrayList<>();
        for (int rung = 0; rung < alone.size(); rung++) {
            rows.add(row(runs.models().get(rung), false, false, alone.get(rung), null, null));
        }
        boolean bound = check.equals("perfect") || (simulated && falseAccept + falseReject == 0);
        rows.add(row(
                "ladder",
                bound,
                !check.equals("recorded"),
                ladder,
                gap(ladder, alone.getLast().scoreArray()),
                gap(ladder, mix.scoresAtTheCostsOf(ladder))));
        rows.add(row(Policy.RANDOM, false, false, mix.expected(), null, null));

        List<Point> curve = new ArrayList<>();
        for (int step = 0; step <= CURVE_STEPS; step++) {
            double rate = (double) step / CURVE_STEPS;
            LadderRuns.Expected weakened = runs.ladder(LadderRuns.simulated(rate, falseReject));
            curve.add(new Point(rate, weakened.score(), weakened.cost()));
        }
        return new Results(
                1,
                order.recording().toString(),
                runs.models(),
                runs.tasks().size(),
                runs.leftOut(),
                check,
                simulated ? Double.valueOf(falseAccept) : null,
                simulated ? Double.valueOf(falseReject) : null,
                order.seed(),
                rows,
                curve);
    }

    private Row row(
            String name,
            boolean bound,
            boolean simulated,
            LadderRuns.Expected expected,
            Policy.@Nullable Gap vsStrong,
            Policy.@Nullable Gap vsRandom) {
        return new Row(
                name,
                bound,
                simulated,
                expected.score(),
                Policy.Range.of(bootstrap.score(expected.scoreArray())),
                expected.cost(),
                Policy.Range.of(bootstrap.mean(expected.costArray())),
                expected.costs().stream().anyMatch(ReplayCost::estimated),
                vsStrong,
                vsRandom);
    }

    private Policy.Gap gap(LadderRuns.Expected ladder, double[] others) {
        return Policy.Gap.of(bootstrap.scoreDifference(ladder.scoreArray(), others));
    }
}
