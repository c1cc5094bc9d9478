package dev.turnout.lab.internal.present;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;

/** What the numbers of a plot mean. */
public enum AxisUnit {
    @JsonProperty("number")
    NUMBER,
    @JsonProperty("usd")
    USD,
    /** A fraction, shown in percent. */
    @JsonProperty("share")
    SHARE,
    /** Milliseconds since the epoch, shown in UTC. */
    @JsonProperty("time")
    TIME;

    String show(double value) {
        return switch (this) {
            case NUMBER -> rounded(value, 6);
            case USD -> "$" + rounded(value, 4);
            case SHARE -> rounded(value * 100, 3) + "%";
            case TIME -> {
                boolean midnight = (long) value % 86_400_000 == 0;
                yield DateTimeFormatter.ofPattern(midnight ? "uuuu-MM-dd" : "MM-dd HH:mm")
                        .format(Instant.ofEpochMilli((long) value).atOffset(ZoneOffset.UTC));
            }
        };
    }

    private static String rounded(double value, int digits) {
        return BigDecimal.valueOf(value)
                .round(new MathContext(digits))
                .stripTrailingZeros()
                .toPlainString();
    }
}
