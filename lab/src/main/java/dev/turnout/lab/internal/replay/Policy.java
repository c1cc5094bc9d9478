package dev.turnout.lab.internal.replay;

import dev.turnout.lab.internal.stats.Difference;
import dev.turnout.lab.internal.stats.Interval;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One way of choosing models, and its figures over all tasks. This is the form that {@code --json} prints.
 *
 * @param bound whether it uses the outcomes or a judge that does not exist, so that nobody can run it
 * @param switchedTasks those in which both models answered, whose figures rest on an assumption
 */
record Policy(
        String name,
        boolean bound,
        @Nullable Double score,
        @Nullable Range scoreInterval,
        @Nullable BigDecimal costUsdPerTask,
        @Nullable Range costInterval,
        boolean costEstimated,
        double strongShare,
        double switchedTasks,
        Extreme hopeful,
        Extreme pessimistic,
        @Nullable BigDecimal judgeUsdPerTask,
        @Nullable BigDecimal lostCacheUsdPerTask,
        @Nullable Gap vsWeak,
        @Nullable Gap vsStrong,
        @Nullable Gap vsRandom,
        List<Turns> decisions) {
    static final String ORACLE = "oracle";
    static final String RANDOM = "random";
    static final String ROUTE = "route";
    static final String RECORDED = "recorded";
    static final String PERFECT_JUDGE = "perfect_judge";
    static final String RANDOM_JUDGE = "random_judge";
    static final String NEVER_JUDGE = "judge_says_weak";
    static final String ALWAYS_JUDGE = "judge_says_strong";

    /** A 95% interval. */
    record Range(double low, double high) {
        static Range of(Interval interval) {
            return new Range(interval.low(), interval.high());
        }
    }

    /** The figures if every switched task went as well, or as badly, as the recording allows. */
    record Extreme(
            @Nullable Double score,
            @Nullable BigDecimal costUsdPerTask,
            @Nullable Gap vsWeak,
            @Nullable Gap vsRandom) {}

    /**
     * This policy's score less another's.
     *
     * @param tasksToShow about how many tasks would show a gap of this size, where these do not
     */
    record Gap(
            double difference,
            Range interval,
            double pValue,
            boolean shown,
            @Nullable Long tasksToShow) {
        private static final double NEGLIGIBLE = 0.0005;

        static Gap of(Difference difference) {
            double gap = difference.interval().estimate();
            return new Gap(
                    gap,
                    Range.of(difference.interval()),
                    difference.pValue(),
                    difference.shown(),
                    difference.shown() || Math.abs(gap) < NEGLIGIBLE ? null : difference.tasksToShow(gap));
        }

        boolean better() {
            return shown && difference > 0;
        }

        boolean worse() {
            return shown && difference < 0;
        }
    }

    /** How many turns went to a model under one rule. */
    record Turns(String model, @Nullable String rule, double turns) {}
}
