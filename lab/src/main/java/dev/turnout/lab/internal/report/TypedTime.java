package dev.turnout.lab.internal.report;

import dev.turnout.routing.ConfigException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A time as people type it: a span ago, a date, or a date and a time. */
public final class TypedTime {
    private static final Pattern AGO = Pattern.compile("(\\d{1,5}) ?([MHDW])");
    private static final Pattern WITH_OFFSET = Pattern.compile("T.*[Z+-]");

    private TypedTime() {}

    /** A date alone stands for the start of the day that is {@code daysLater} after it. */
    public static Instant parse(String option, String typed, int daysLater, ZoneId zone, Instant now) {
        String text = typed.strip().toUpperCase(Locale.ROOT);
        Matcher ago = AGO.matcher(text);
        if (ago.matches()) {
            Duration unit = switch (ago.group(2)) {
                case "M" -> Duration.ofMinutes(1);
                case "H" -> Duration.ofHours(1);
                case "D" -> Duration.ofDays(1);
                default -> Duration.ofDays(7);
            };
            return now.minus(unit.multipliedBy(Long.parseLong(ago.group(1))));
        }
        String time = text.replace(' ', 'T');
        String problem = option + " " + typed + " is not a time; write one such as 7d, 2026-10-01 or 2026-10-01T09:30";
        if (time.startsWith("+") || time.startsWith("-")) {
            throw new ConfigException(problem);
        }
        try {
            if (!time.contains("T")) {
                return LocalDate.parse(time)
                        .plusDays(daysLater)
                        .atStartOfDay(zone)
                        .toInstant();
            }
            return WITH_OFFSET.matcher(time).find()
                    ? OffsetDateTime.parse(time).toInstant()
                    : LocalDateTime.parse(time).atZone(zone).toInstant();
        } catch (DateTimeParseException e) {
            throw new ConfigException(problem, e);
        }
    }
}
