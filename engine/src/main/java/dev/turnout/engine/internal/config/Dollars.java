package dev.turnout.engine.internal.config;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Amounts as users type and read them. */
public final class Dollars {
    /** What is accepted, to complete "must be". */
    public static final String FORM = "an amount in dollars from 0 to under a billion, such as 5 or 0.25";

    private static final Pattern AMOUNT = Pattern.compile("\\$?(\\d{1,9}(?:\\.\\d{0,12})?|\\.\\d{1,12})");

    private Dollars() {}

    /** An exact amount, with at least its cents. */
    public static String exact(BigDecimal usd) {
        BigDecimal bare = usd.stripTrailingZeros();
        return "$" + (bare.scale() < 2 ? bare.setScale(2) : bare).toPlainString();
    }

    /** An amount to the hundredth of a cent, rounded so that a need is not understated nor a balance overstated. */
    public static String rounded(BigDecimal usd, RoundingMode mode) {
        BigDecimal shown = usd.setScale(4, mode);
        return exact(shown.signum() == 0 ? usd : shown);
    }

    public static Optional<BigDecimal> parse(String text) {
        Matcher amount = AMOUNT.matcher(text.strip());
        return amount.matches() ? Optional.of(new BigDecimal(amount.group(1))) : Optional.empty();
    }
}
