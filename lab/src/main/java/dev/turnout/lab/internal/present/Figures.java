package dev.turnout.lab.internal.present;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How numbers are written in a finding. */
public final class Figures {
    /** Stands for a figure that does not exist. */
    public static final String NONE = "-";

    private Figures() {}

    /** Dollars and cents. A sum under ten cents keeps two significant digits, so that it never shows as nothing. */
    public static String dollars(@Nullable BigDecimal usd) {
        if (usd == null) {
            return "$?";
        }
        int decimals = usd.signum() == 0 ? 2 : Math.max(2, usd.scale() - usd.precision() + 2);
        BigDecimal rounded = usd.abs().setScale(decimals, RoundingMode.HALF_UP);
        return String.format(Locale.ROOT, "%s$%,." + decimals + "f", usd.signum() < 0 ? "-" : "", rounded);
    }

    /** Three digits, for costs that may be a few percent apart. */
    public static String fineDollars(BigDecimal usd) {
        return "$" + fine(usd);
    }

    public static String fine(BigDecimal usd) {
        int decimals = usd.signum() == 0 ? 2 : Math.clamp(usd.scale() - usd.precision() + 3L, 2, 12);
        return usd.setScale(decimals, RoundingMode.HALF_UP).toPlainString();
    }

    /** A score from 0 to 1, in points out of 100. */
    public static String points(@Nullable Double score) {
        return score == null ? NONE : decimal(score * 100, 1);
    }

    public static String signedPoints(double difference) {
        String points = points(difference);
        return points.startsWith("-") ? points : "+" + points;
    }

    /** "26% of", "4.2 times". */
    public static String ratio(double ratio) {
        return ratio < 1.5 ? decimal(ratio * 100, 0) + "% of" : decimal(ratio, 1) + " times";
    }

    /** A fraction in percent, to one decimal. */
    public static String percent(@Nullable Double share) {
        return share == null ? NONE : decimal(share * 100, 1) + "%";
    }

    public static String decimal(double value, int decimals) {
        return BigDecimal.valueOf(value)
                .setScale(decimals, RoundingMode.HALF_UP)
                .toPlainString();
    }

    public static String count(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    /** "1 task", "2 tasks". */
    public static String count(long count, String noun) {
        return count(count) + " " + noun + (count == 1 ? "" : "s");
    }
}
