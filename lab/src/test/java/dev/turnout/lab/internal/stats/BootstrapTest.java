package dev.turnout.lab.internal.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BootstrapTest {
    private static final int TRIALS = 1000;
    private final Bootstrap bootstrap = new Bootstrap(1);

    /** Each task's mean over some runs that pass with the task's own chance. */
    private static double[] attempt(double[] chances, int runs, SplittableRandom random) {
        return Arrays.stream(chances)
                .map(chance ->
                        random.doubles(runs).filter(draw -> draw < chance).count() / (double) runs)
                .toArray();
    }

    @ParameterizedTest
    @CsvSource({"1,1", "2,1", "3,3", "5,1", "6,5", "8,3", "12,1", "20,3", "35,1", "80,1"})
    void equalModelsAreCalledDifferentNoMoreOftenThanTheErrorRate(int tasks, int runs) {
        SplittableRandom random = new SplittableRandom(tasks);
        int different = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            double[] chances = random.doubles(tasks).toArray();
            Difference difference = new Bootstrap(trial, 199)
                    .scoreDifference(attempt(chances, runs, random), attempt(chances, runs, random));
            different += difference.shown() ? 1 : 0;
        }
        assertThat(different / (double) TRIALS).isLessThanOrEqualTo(Bootstrap.ERROR_RATE);
    }

    @Test
    void aRealGapIsFoundWithAboutAsManyTasksAsPromised() {
        // Independent passes at 80% and 50% have this spread.
        int tasks = (int) new Difference(new Interval(0, 0, 0), 1, Math.sqrt(0.16 + 0.25)).tasksToShow(0.3);
        assertThat(tasks).isEqualTo(36);
        SplittableRandom random = new SplittableRandom(2);
        double[] good = random.doubles(tasks).map(unused -> 0.8).toArray();
        double[] poor = random.doubles(tasks).map(unused -> 0.5).toArray();
        long found = IntStream.range(0, 200)
                .filter(trial -> new Bootstrap(trial, 399)
                        .scoreDifference(attempt(good, 1, random), attempt(poor, 1, random))
                        .better())
                .count();
        assertThat(found).isBetween(120L, 180L);
    }

    @Test
    void aCleanSweepNeedsSixTasks() {
        double[] passes = {1, 1, 1, 1, 1, 1};
        Difference five = bootstrap.difference(Arrays.copyOf(passes, 5), new double[5]);
        assertThat(five.pValue()).isEqualTo(1 / 16.0);
        assertThat(five.shown()).isFalse();
        assertThat(bootstrap.scoreDifference(passes, new double[6]).better()).isTrue();
        assertThat(bootstrap.scoreDifference(new double[6], passes).worse()).isTrue();
    }

    @Test
    void tenFailuresOutOfTenGetTheExactBinomialInterval() {
        assertThat(bootstrap.score(new double[10]).high()).isCloseTo(0.3085, within(0.0001));
    }

    @Test
    void onManyTasksTheIntervalIsTheTextbookOne() {
        double[] scores = IntStream.range(0, 400).mapToDouble(task -> task % 2).toArray();
        Interval interval = bootstrap.score(scores);
        assertThat(interval.low()).isCloseTo(0.451, within(0.006));
        assertThat(interval.high()).isCloseTo(0.549, within(0.006));
        assertThat(new Bootstrap(1).score(scores)).isEqualTo(interval);
    }

    @Test
    void pairingRemovesWhatTheTasksShare() {
        double[] costs = new SplittableRandom(3).doubles(30, 0, 100).toArray();
        Difference difference =
                bootstrap.difference(Arrays.stream(costs).map(cost -> cost + 1).toArray(), costs);
        assertThat(difference.better()).isTrue();
        assertThat(difference.interval().low()).isCloseTo(1, within(1e-9));
    }
}
