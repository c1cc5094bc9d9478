package dev.turnout.prefill.internal.train;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * The router against simpler rules, at choosing between the weakest model and the strongest.
 *
 * @param tasks how many have a score from both
 */
record BaselineComparison(String weak, String strong, int tasks, Estimate router, List<Rival> rivals) {
    private static final int RESAMPLES = 1000;

    /** A figure and its 95% interval. */
    record Estimate(double value, double low, double high) {}

    /** A rule's APGR, and how far the router's is above it. */
    record Rival(String name, Estimate apgr, Estimate lead) {}

    /** Empty when no model is ahead of another on the tasks that they share. */
    static Optional<BaselineComparison> hold(Dataset data, HeldOut predictions, long seed) {
        List<Integer> byScore = IntStream.range(0, data.models().size())
                .boxed()
                .sorted(Comparator.comparingDouble(data::meanScore))
                .toList();
        int weak = byScore.getFirst();
        int strong = byScore.getLast();
        int[] shared = IntStream.range(0, data.tasks().size())
                .filter(task -> data.scored(task, weak) && data.scored(task, strong))
                .toArray();
        double[] gain = Arrays.stream(shared)
                .mapToDouble(task -> data.result(task, strong).score()
                        - data.result(task, weak).score())
                .toArray();
        List<String> names = List.of("random", "prompt length", "TF-IDF");
        List<IntToDoubleFunction> rules = List.of(
                task -> 0,
                task -> data.tasks().get(task).prompt().length(),
                task -> predictions.tfIdf().get(task)[strong]
                        - predictions.tfIdf().get(task)[weak],
                task -> predictions.router().get(task)[strong]
                        - predictions.router().get(task)[weak]);
        List<double[]> samples = rules.stream()
                .map(rule -> resample(
                        new GainCurve(Arrays.stream(shared).mapToDouble(rule).toArray(), gain), gain.length, seed))
                .toList();
        double[] router = samples.getLast();
        if (Double.isNaN(router[0])) {
            return Optional.empty();
        }
        List<Rival> rivals = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            double[] rival = samples.get(i);
            double[] lead = IntStream.range(0, router.length)
                    .mapToDouble(draw -> router[draw] - rival[draw])
                    .toArray();
            rivals.add(new Rival(names.get(i), estimate(rival), estimate(lead)));
        }
        return Optional.of(new BaselineComparison(
                data.models().get(weak), data.models().get(strong), shared.length, estimate(router), rivals));
    }

    /** The APGR of the tasks as they are, then of each bootstrap draw. One seed gives every rule the same draws. */
    private static double[] resample(GainCurve curve, int tasks, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        double[] areas = new double[1 + RESAMPLES];
        for (int draw = 0; draw < areas.length; draw++) {
            int[] counts = new int[tasks];
            for (int task = 0; task < tasks; task++) {
                counts[draw == 0 ? task : random.nextInt(tasks)]++;
            }
            areas[draw] = curve.apgr(counts);
        }
        return areas;
    }

    private static Estimate estimate(double[] samples) {
        double[] sorted =
                Arrays.stream(samples).filter(Double::isFinite).sorted().toArray();
        int tail = sorted.length / 40;
        return new Estimate(samples[0], sorted[tail], sorted[sorted.length - 1 - tail]);
    }
}
