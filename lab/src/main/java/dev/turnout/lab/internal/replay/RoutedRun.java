package dev.turnout.lab.internal.replay;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a task went under a route, apart from its outcome.
 *
 * @param strongShare the part of the task that the strong model did
 * @param cost all calls, the judge's and the lost cache included
 * @param redo what it would add if the model that finished a switched task had to do its whole run
 * @param edited whether the route changed what a model was sent, to which no recorded reply can react
 */
record RoutedRun(
        double strongShare,
        boolean switched,
        ReplayCost cost,
        ReplayCost judge,
        ReplayCost lostCache,
        ReplayCost redo,
        Map<Choice, Double> turns,
        int unusableVerdicts,
        boolean edited) {
    /** Who answered a turn, and the rule that decided so. */
    record Choice(String model, @Nullable String rule) {}

    /** One model's own run. */
    static RoutedRun alone(Side side, Trajectory run) {
        Map<Choice, Double> turns =
                Map.of(new Choice(side.id(), null), (double) run.steps().size());
        return new RoutedRun(
                side == Side.STRONG ? 1 : 0,
                false,
                run.cost(),
                ReplayCost.ZERO,
                ReplayCost.ZERO,
                ReplayCost.ZERO,
                turns,
                0,
                false);
    }
}
