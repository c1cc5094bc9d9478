package dev.turnout.lab.internal.eval;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.turnout.lab.internal.stats.Bootstrap;
import dev.turnout.wire.Conversation;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class RecommendationTest {
    private static final double MARGIN = 0.05;

    private interface Passes {
        boolean in(Arm arm, int task, int round);
    }

    /** The costs are in the order of the arms. */
    private static List<PairedRuns> trios(int tasks, int rounds, Passes passes, String... costs) {
        List<PairedRuns> trios = new ArrayList<>();
        for (int round = 1; round <= rounds; round++) {
            for (int task = 0; task < tasks; task++) {
                List<RunResult> runs = new ArrayList<>();
                for (Arm arm : Arm.values()) {
                    RunResult.Use use =
                            new RunResult.Use(arm.word(), false, 1, 0, 0, new BigDecimal(costs[runs.size()]));
                    runs.add(new RunResult(
                            true, passes.in(arm, task, round) ? 1.0 : 0.0, "it was wrong", List.of(use), null));
                }
                EvalTask named = new EvalTask(
                        "t" + task, "t" + task, Conversation.of(), false, List.of(), null, null, null, "", null);
                trios.add(new PairedRuns(named, round, runs.get(0), runs.get(1), runs.get(2)));
            }
        }
        return trios;
    }

    private static JsonNode found(List<PairedRuns> trios) {
        ExperimentStatus status =
                new ExperimentStatus(1, 1, List.of(), BigDecimal.ONE, BigDecimal.TEN, null, Path.of("out"), List.of());
        return new EvalFinding(
                        "tasks", Map.of(Arm.WEAK, "w", Arm.STRONG, "s", Arm.ROUTE, "auto"), status, trios, MARGIN)
                .json();
    }

    private static Passes first(int weak, int strong, int route) {
        return (arm, task, round) -> task
                < switch (arm) {
                    case WEAK -> weak;
                    case STRONG -> strong;
                    case ROUTE -> route;
                };
    }

    /** The route passes all that the cheap model does and more, so the paired test alone would call it better. */
    @Test
    void langChainsLeadIsWithinItsNoise() {
        JsonNode found = found(trios(
                1000,
                3,
                (arm, task, round) -> first(777, 860, 800).in(arm, task + 27 * (2 - round), round),
                "0.72",
                "11.45",
                "3.00"));

        assertThat(found.at("/policies/0/score").asDouble()).isCloseTo(0.777, within(1e-9));
        assertThat(found.at("/policies/2/score").asDouble()).isCloseTo(0.800, within(1e-9));
        assertThat(found.at("/differences/0/noise").asDouble()).isCloseTo(0.027, within(1e-9));
        assertThat(found.at("/differences/0/p_value").asDouble()).isLessThan(0.05);
        assertThat(found.at("/policies/2/cost_usd_per_completed_task").asDouble())
                .isCloseTo(3.75, within(1e-9));
        assertThat(found.get("verdict").asString()).isNotEqualTo("route");
        assertThat(found.get("conclusion").toString())
                .contains(
                        "The route is not shown to beat the cheap model (+2.3 points, less than the noise of 2.7 between runs), at 4.2 times");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            100 | 60 | 90 | 90 | 1 10 3   | route         | Route: it beats the cheap model
            100 | 90 | 90 | 90 | 1 10 3   | weak          | Use the cheap model
            100 | 95 | 70 | 80 | 1 10 3   | weak          | Use the cheap model
            100 | 50 | 90 | 60 | 1 10 3   | strong        | it beats the cheap model and the route
            100 | 60 | 90 | 90 | 1 10 11  | strong        | the route saves next to nothing
            100 | 60 | 70 | 95 | 1 10 11  | route         | Route: it beats
            100 | 90 | 90 | 90 | 10 1 11  | strong        | the strong model cost less
            100 | 60 | 90 | 90 | 0 0 0    | route         | Route: it beats
            100 | 80 | 83 | 82 | 1 10 3   | too_few_tasks | 100 cannot settle it
            5   | 0  | 5  | 5  | 1 10 3   | too_few_tasks | in favour of the route
            20  | 20 | 20 | 20 | 1 10 3   | too_few_tasks | about 72 tasks would, in favour of the cheap model
            72  | 72 | 72 | 72 | 1 10 3   | weak          | Use the cheap model
            100 | 0  | 0  | 0  | 1 10 3   | not_scored    | points to the scoring""")
    void theVerdictFollowsTheEvidence(
            int tasks, int weak, int strong, int route, String costs, String verdict, String words) {
        JsonNode found = found(trios(tasks, 2, first(weak, strong, route), costs.split(" ")));

        assertThat(found.get("verdict").asString()).isEqualTo(verdict);
        assertThat(found.get("conclusion").toString()).contains(words);
        assertThat(found.get("tasks_needed").asInt(0) > tasks).isEqualTo(verdict.equals("too_few_tasks"));
    }

    @Test
    void theTasksThatItAsksForSettleIt() {
        int needed = found(trios(20, 1, first(14, 18, 15), "1", "10", "3"))
                .get("tasks_needed")
                .asInt();
        List<PairedRuns> more =
                trios(needed, 1, (arm, task, round) -> first(14, 18, 15).in(arm, task % 20, round), "1", "10", "3");

        assertThat(needed).isBetween(21, 100);
        assertThat(found(more).get("verdict").asString()).isEqualTo("strong");
    }

    @Test
    void anUnfinishedRunIsNoNoise() {
        List<PairedRuns> whole = trios(10, 3, first(5, 10, 8), "1", "10", "3");

        JsonNode found = found(whole.subList(0, 26));
        assertThat(found.at("/policies/0/score").asDouble()).isEqualTo(0.5);
        assertThat(found.at("/policies/0/noise").asDouble(-1)).isCloseTo(0, within(1e-9));
        assertThat(found.at("/policies/0/run_scores")).hasSize(3);
        assertThat(found(whole.subList(0, 12)).at("/policies/0/noise").isNull()).isTrue();
    }

    /** Tasks differ in difficulty, and in {@code drift} each run of an arm has a good or a bad day. */
    @ParameterizedTest
    @CsvSource({"60, 1, 0", "40, 3, 0", "40, 3, 0.05"})
    void equalModelsAreCalledDifferentNoMoreOftenThanTheErrorRate(int tasks, int rounds, double drift) {
        int experiments = 500;
        SplittableRandom random = new SplittableRandom(tasks);
        int different = 0;
        int paidMore = 0;
        for (int i = 0; i < experiments; i++) {
            double[] ease = random.doubles(tasks, 0.3, 1).toArray();
            Map<String, Double> day = new HashMap<>();
            Passes luck = (arm, task, round) -> random.nextDouble()
                    < ease[task] + day.computeIfAbsent(arm.word() + round, unused -> drift * random.nextGaussian());
            Scoreboard board = new Scoreboard(trios(tasks, rounds, luck, "1", "10", "3"), new Bootstrap(i, 199));
            AccuracyGap gap = board.gap(Arm.STRONG, Arm.WEAK);
            Arm choice = Recommendation.of(board, MARGIN).choice();
            different += gap.ahead() || gap.behind() ? 1 : 0;
            paidMore += choice == Arm.STRONG || choice == Arm.ROUTE ? 1 : 0;
        }
        assertThat(different / (double) experiments).isLessThanOrEqualTo(Bootstrap.ERROR_RATE);
        assertThat(paidMore / (double) experiments).isLessThanOrEqualTo(Bootstrap.ERROR_RATE);
    }
}
