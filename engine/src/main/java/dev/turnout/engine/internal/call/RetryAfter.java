package dev.turnout.engine.internal.call;

import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How long a provider asks to be left alone. */
final class RetryAfter {
    private static final Pattern NUMBER = Pattern.compile("\\d{1,9}(\\.\\d{1,9})?");

    private RetryAfter() {}

    /** From {@code retry-after-ms}, else {@code retry-after} in seconds or as a date. Null if neither can be read. */
    static @Nullable Duration read(Map<String, String> headers, Instant now) {
        String millis = headers.getOrDefault("retry-after-ms", "").strip();
        if (NUMBER.matcher(millis).matches()) {
            return Duration.ofMillis((long) Math.ceil(Double.parseDouble(millis)));
        }
        String value = headers.getOrDefault("retry-after", "").strip();
        if (NUMBER.matcher(value).matches()) {
            return Duration.ofMillis((long) Math.ceil(Double.parseDouble(value) * 1000));
        }
        try {
            Instant at = ZonedDateTime.parse(value, DateTimeFormatter.RFC_1123_DATE_TIME)
                    .toInstant();
            return at.isAfter(now) ? Duration.between(now, at) : Duration.ZERO;
        } catch (DateTimeParseException e) {
            return null;
        }
    }

    /** The header that passes a wait on, in whole seconds. */
    static Map<String, String> header(Duration wait) {
        return Map.of("retry-after", Long.toString(Math.ceilDiv(wait.toMillis(), 1000)));
    }
}
