package dev.turnout.lab.internal.replay;

import dev.turnout.lab.internal.present.Figures;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** How a replay writes its figures. Scores are in points out of 100. */
final class ReplayFormat {
    private ReplayFormat() {}

    static String name(Policy policy) {
        String name = policy.name().equals(Policy.RANDOM)
                ? "random mix"
                : policy.name().replace('_', ' ');
        return policy.bound() ? name + " (bound)" : name;
    }

    static String points(@Nullable Double score) {
        return Figures.points(score);
    }

    static String points(Policy.@Nullable Range range) {
        return range == null ? Figures.NONE : points(range.low()) + " to " + points(range.high());
    }

    /** Such as "+2.3 (-1.0 to 5.6)". */
    static String gap(Policy.@Nullable Gap gap) {
        return gap == null
                ? Figures.NONE
                : Figures.signedPoints(gap.difference()) + " (" + points(gap.interval()) + ")";
    }

    /** Such as "+2.3 points, 95% interval -1.0 to 5.6". */
    static String gapInWords(Policy.Gap gap) {
        return Figures.signedPoints(gap.difference()) + " points, 95% interval " + points(gap.interval());
    }

    static String cost(Policy policy) {
        return (policy.costEstimated() ? "~" : "") + dollars(policy.costUsdPerTask());
    }

    static String dollars(@Nullable BigDecimal usd) {
        return usd == null ? Figures.dollars(null) : Figures.fineDollars(usd);
    }

    static String dollars(Policy.@Nullable Range range) {
        return range == null
                ? Figures.NONE
                : Figures.fine(BigDecimal.valueOf(range.low())) + " to "
                        + Figures.fine(BigDecimal.valueOf(range.high()));
    }

    /** Such as ", at 4.2 times its cost", or nothing where that is not known. */
    static String atCost(Policy policy, Policy other) {
        BigDecimal own = policy.costUsdPerTask();
        BigDecimal others = other.costUsdPerTask();
        if (own == null || others == null || others.signum() == 0) {
            return "";
        }
        double ratio = own.doubleValue() / others.doubleValue();
        return ", at " + (policy.costEstimated() || other.costEstimated() ? "an estimated " : "")
                + Figures.ratio(ratio)
                + " its cost";
    }
}
