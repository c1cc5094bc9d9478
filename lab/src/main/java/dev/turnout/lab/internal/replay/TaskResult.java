package dev.turnout.lab.internal.replay;

import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A policy's figures on one task. Scores are NaN where there are none. A policy that draws lots has their expectation.
 *
 * @param switched 1 if both models answered in it
 */
record TaskResult(
        Case assumed,
        Case hopeful,
        Case pessimistic,
        double strongShare,
        double switched,
        ReplayCost judge,
        ReplayCost lostCache,
        Map<RoutedRun.Choice, Double> turns) {
    record Case(double score, ReplayCost cost) {}

    /** The only place where a course meets the outcomes. */
    static TaskResult of(RoutedRun course, double weak, double strong) {
        double share = course.strongShare();
        Case assumed = new Case(between(weak, strong, share), course.cost());
        boolean switched = course.switched();
        return new TaskResult(
                assumed,
                switched ? new Case(Math.max(weak, strong), course.cost()) : assumed,
                switched ? new Case(Math.min(weak, strong), course.cost().plus(course.redo())) : assumed,
                share,
                switched ? 1 : 0,
                course.judge(),
                course.lostCache(),
                course.turns());
    }

    /** This trial, or with the given chance the other. */
    TaskResult or(TaskResult other, double chance) {
        if (chance == 0 || chance == 1) {
            return chance == 0 ? this : other;
        }
        Map<RoutedRun.Choice, Double> blended = new LinkedHashMap<>();
        turns.forEach((choice, count) -> blended.merge(choice, count * (1 - chance), Double::sum));
        other.turns.forEach((choice, count) -> blended.merge(choice, count * chance, Double::sum));
        return new TaskResult(
                between(assumed, other.assumed, chance),
                between(hopeful, other.hopeful, chance),
                between(pessimistic, other.pessimistic, chance),
                between(strongShare, other.strongShare, chance),
                between(switched, other.switched, chance),
                between(judge, other.judge, chance),
                between(lostCache, other.lostCache, chance),
                blended);
    }

    private static Case between(Case from, Case to, double share) {
        return new Case(between(from.score, to.score, share), between(from.cost, to.cost, share));
    }

    private static ReplayCost between(ReplayCost from, ReplayCost to, double share) {
        BigDecimal weight = BigDecimal.valueOf(share);
        return from.times(BigDecimal.ONE.subtract(weight)).plus(to.times(weight));
    }

    private static double between(double from, double to, double share) {
        return share == 1 ? to : from + share * (to - from);
    }
}
