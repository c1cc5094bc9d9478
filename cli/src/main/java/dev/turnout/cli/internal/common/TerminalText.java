package dev.turnout.cli.internal.common;

import dev.turnout.lab.internal.present.PlainText;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** How values are shown on a terminal. */
public final class TerminalText {
    private TerminalText() {}

    /** Dollars to the hundredth of a cent, or finer where that would show a cost as nothing. */
    public static String dollars(@Nullable BigDecimal usd) {
        if (usd == null) {
            return "$?";
        }
        int decimals = usd.signum() == 0 ? 4 : Math.max(4, usd.scale() - usd.precision() + 2);
        return "$" + usd.setScale(decimals, RoundingMode.HALF_UP).toPlainString();
    }

    /** Text from a client or a model, on one line and unable to steer the terminal. */
    public static String inert(String text) {
        return PlainText.inert(text);
    }
}
