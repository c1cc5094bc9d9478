package dev.turnout.lab.internal.eval;

import dev.turnout.lab.internal.stats.Bootstrap;
import dev.turnout.lab.internal.stats.Difference;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One arm's accuracy less another's.
 *
 * @param noise the standard deviation between their runs; null without two
 */
record AccuracyGap(
        Arm first,
        Arm second,
        Difference difference,
        @Nullable Double noise,
        int tasks) {
    /** No number of tasks, if these results are typical. */
    static final double NEVER = Double.POSITIVE_INFINITY;

    double size() {
        return difference.interval().estimate();
    }

    /**
     * The paired test sees luck that differs from task to task. The noise also holds what moves a whole run, such as a
     * provider's bad hour, so a lead has to pass both.
     */
    boolean ahead() {
        return difference.better() && aboveNoise();
    }

    boolean behind() {
        return difference.worse() && aboveNoise();
    }

    boolean aboveNoise() {
        return noise == null || Math.abs(size()) > noise;
    }

    /** 0 if the lead is shown already. */
    double tasksToBeAhead() {
        if (ahead()) {
            return 0;
        }
        if (size() <= 0) {
            return NEVER;
        }
        double toQuietNoise = tasks * Math.pow(Objects.requireNonNullElse(noise, 0.0) / size(), 2);
        return Math.max(Math.max((double) difference.tasksToShow(size()), toQuietNoise), tasks + 1);
    }

    /** 0 if it is shown already that the first arm leads by no more than the margin. */
    double tasksToBeWithin(double margin) {
        if (tasks >= Bootstrap.FEWEST_TASKS && difference.interval().high() <= margin) {
            return 0;
        }
        if (size() >= margin) {
            return NEVER;
        }
        // Even perfect agreement leaves room for a kind of task that the sample has missed.
        double toCoverUnseen = Math.log(Bootstrap.ERROR_RATE / 2) / Math.log1p(-(margin - size()) / (1 - size()));
        return Math.max(Math.max((double) difference.tasksToShow(margin - size()), toCoverUnseen), tasks + 1);
    }
}
