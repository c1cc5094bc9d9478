package dev.turnout.lab.internal.stats;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.hipparchus.distribution.continuous.NormalDistribution;
import org.hipparchus.distribution.continuous.TDistribution;

/**
 * Intervals from resampling tasks. Give it one value for each task: repeated runs of a task are not independent, so
 * average them first. Every method starts from the seed, so figures over the same tasks share their resamples.
 *
 * <p>The plain percentile bootstrap is too sure of itself on few tasks. So its percentiles are moved outwards by
 * Student's t (Hesterberg's expanded percentile interval), and a difference counts only if a sign-flip test agrees,
 * whose error rate holds at any sample size.
 */
public record Bootstrap(long seed, int resamples) {
    public static final double ERROR_RATE = 0.05;

    /** With fewer, even a clean sweep happens by chance more often than the error rate. */
    public static final int FEWEST_TASKS = 6;

    /** Sums of the same values in another order differ by this share of their size. */
    private static final double ROUNDING = 1e-9;

    public Bootstrap(long seed) {
        this(seed, 1999);
    }

    /** The mean of values without a known range, such as costs. One task gives an interval of no width. */
    public Interval mean(double[] values) {
        return of(values.length, tasks -> {
            double sum = 0;
            for (int task : tasks) {
                sum += values[task];
            }
            return sum / tasks.length;
        });
    }

    /** The mean of scores from 0 to 1. */
    public Interval score(double[] scores) {
        return withUnseenTasks(mean(scores), scores.length, 0);
    }

    /** {@code first} less {@code second}, for values without a known range. */
    public Difference difference(double[] first, double[] second) {
        double[] gaps = gaps(first, second);
        return judged(gaps, mean(gaps));
    }

    /** {@code first} less {@code second}, for scores from 0 to 1. */
    public Difference scoreDifference(double[] first, double[] second) {
        double[] gaps = gaps(first, second);
        return judged(gaps, withUnseenTasks(mean(gaps), gaps.length, -1));
    }

    /** Any figure, such as a ratio of sums, given as a function of the indices of the tasks drawn. */
    public Interval of(int tasks, ToDoubleFunction<int[]> figure) {
        if (tasks < 1) {
            throw new IllegalArgumentException("an interval needs a task");
        }
        int[] drawn = IntStream.range(0, tasks).toArray();
        double estimate = figure.applyAsDouble(drawn);
        SplittableRandom random = new SplittableRandom(seed);
        double[] figures = new double[resamples];
        for (int i = 0; i < resamples; i++) {
            for (int task = 0; task < tasks; task++) {
                drawn[task] = random.nextInt(tasks);
            }
            figures[i] = figure.applyAsDouble(drawn);
        }
        Arrays.sort(figures);
        int outside = Math.max(0, (int) (tail(tasks) * (resamples + 1)) - 1);
        return new Interval(
                estimate, Math.min(estimate, figures[outside]), Math.max(estimate, figures[resamples - 1 - outside]));
    }

    private static double tail(int tasks) {
        if (tasks < 2) {
            return 0;
        }
        double t = new TDistribution(tasks - 1).inverseCumulativeProbability(ERROR_RATE / 2);
        return new NormalDistribution().cumulativeProbability(t * Math.sqrt(tasks / (tasks - 1.0)));
    }

    /** Resampling cannot draw a kind of task that the sample missed: ten passes out of ten do not prove 100%. */
    private static Interval withUnseenTasks(Interval seen, int tasks, double least) {
        double unseen = 1 - Math.pow(ERROR_RATE / 2, 1.0 / tasks);
        double mean = seen.estimate();
        return new Interval(
                mean,
                Math.min(seen.low(), mean + unseen * (least - mean)),
                Math.max(seen.high(), mean + unseen * (1 - mean)));
    }

    private static double[] gaps(double[] first, double[] second) {
        if (first.length != second.length) {
            throw new IllegalArgumentException("a paired comparison needs the same tasks on both sides");
        }
        return IntStream.range(0, first.length)
                .mapToDouble(task -> first[task] - second[task])
                .toArray();
    }

    private Difference judged(double[] gaps, Interval interval) {
        double squares = Arrays.stream(gaps)
                .map(gap -> Math.pow(gap - interval.estimate(), 2))
                .sum();
        return new Difference(interval, signFlip(gaps), Math.sqrt(squares / Math.max(1, gaps.length - 1)));
    }

    /** Between equal policies each task's gap is as likely to have the other sign. Few gaps are flipped every way. */
    private double signFlip(double[] all) {
        double[] gaps = Arrays.stream(all).filter(gap -> gap != 0).toArray();
        double observed = Math.abs(Arrays.stream(gaps).sum())
                - ROUNDING * Arrays.stream(gaps).map(Math::abs).sum();
        boolean exhaustive = Math.pow(2, gaps.length) <= resamples;
        int flips = exhaustive ? (1 << gaps.length) - 1 : resamples;
        SplittableRandom random = new SplittableRandom(seed).split();
        int asLarge = 1;
        for (int flip = 1; flip <= flips; flip++) {
            double sum = 0;
            for (int i = 0; i < gaps.length; i++) {
                boolean flipped = exhaustive ? (flip >> i & 1) == 1 : random.nextBoolean();
                sum += flipped ? -gaps[i] : gaps[i];
            }
            asLarge += Math.abs(sum) >= observed ? 1 : 0;
        }
        return asLarge / (flips + 1.0);
    }
}
