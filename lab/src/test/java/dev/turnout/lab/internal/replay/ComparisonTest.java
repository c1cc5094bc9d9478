package dev.turnout.lab.internal.replay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.lab.internal.stats.Bootstrap;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Seeded worlds in which there is nothing to find. Tasks differ in difficulty and, widely, in cost. */
class ComparisonTest {
    private static final int WORLDS = 600;

    private record World(Comparison comparison, List<TaskResult> strong, List<TaskResult> blind) {}

    @ParameterizedTest
    @ValueSource(ints = {8, 35, 80})
    void equalModelsAreCalledDifferentNoMoreOftenThanTheErrorRate(int tasks) {
        int different = 0;
        for (int seed = 0; seed < WORLDS; seed++) {
            World world = world(seed, tasks, 0);
            Policy strong = world.comparison().sumUp(Side.STRONG.id(), false, world.strong());
            different += Objects.requireNonNull(strong.vsWeak()).shown() ? 1 : 0;
        }
        assertThat(different / (double) WORLDS).isLessThanOrEqualTo(Bootstrap.ERROR_RATE);
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 35, 80})
    void aBlindRouterIsSaidToBeatChanceNoMoreOftenThanTheErrorRate(int tasks) {
        int praised = 0;
        for (int seed = 0; seed < WORLDS; seed++) {
            World world = world(seed, tasks, 0.5);
            Policy route = world.comparison().sumUp(Policy.ROUTE, false, world.blind());
            praised += Objects.requireNonNull(route.vsRandom()).better() ? 1 : 0;
        }
        assertThat(praised / (double) WORLDS).isLessThanOrEqualTo(Bootstrap.ERROR_RATE);
    }

    /** @param edge the share of the weak model's failures that the strong one avoids */
    private static World world(int seed, int tasks, double edge) {
        SplittableRandom random = new SplittableRandom(seed);
        List<TaskResult> weak = new ArrayList<>();
        List<TaskResult> strong = new ArrayList<>();
        List<TaskResult> blind = new ArrayList<>();
        for (int task = 0; task < tasks; task++) {
            double chance = random.nextDouble();
            double size = Math.exp(random.nextGaussian());
            weak.add(run(0, random.nextDouble() < chance, size));
            strong.add(run(1, random.nextDouble() < chance + edge * (1 - chance), 10 * size));
            blind.add((random.nextBoolean() ? strong : weak).getLast());
        }
        return new World(new Comparison(weak, strong, new Bootstrap(seed, 199)), strong, blind);
    }

    private static TaskResult run(double strongShare, boolean passed, double usd) {
        ReplayCost cost = ReplayCost.recorded(BigDecimal.valueOf(Math.round(usd * 1000), 3));
        double score = passed ? 1 : 0;
        return TaskResult.of(
                new RoutedRun(
                        strongShare,
                        false,
                        cost,
                        ReplayCost.ZERO,
                        ReplayCost.ZERO,
                        ReplayCost.ZERO,
                        Map.of(),
                        0,
                        false),
                score,
                score);
    }
}
