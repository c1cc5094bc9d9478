package dev.turnout.cli.internal.report;

import dev.turnout.ledger.internal.ReceiptFilter;
import dev.turnout.ledger.internal.Totals;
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
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which receipts a command reads. */
public final class ScopeOptions {
    private static final Pattern AGO = Pattern.compile("(\\d{1,5}) ?([MHDW])");
    private static final Pattern WITH_OFFSET = Pattern.compile("T.*[Z+-]");

    @Option(
            names = "--since",
            paramLabel = "WHEN",
            description = "From this time: 30m, 24h, 7d or 2w ago, 2026-10-01, or 2026-10-01T09:30.")
    private @Nullable String since;

    @Option(names = "--until", paramLabel = "WHEN", description = "Before this time, or to the end of this date.")
    private @Nullable String until;

    @Option(names = "--route", paramLabel = "ID", description = "This route alone.")
    private @Nullable String route;

    @Option(names = "--key", paramLabel = "NAME", description = "This key alone.")
    private @Nullable String key;

    boolean given() {
        return since != null || until != null || route != null || key != null;
    }

    /** A time without an offset is in this zone. */
    ReceiptFilter filter(ZoneId zone, Instant now) {
        Instant from = since == null ? null : parse("--since", since, 0, zone, now);
        Instant to = until == null ? null : parse("--until", until, 1, zone, now);
        if (from != null && to != null && !from.isBefore(to)) {
            throw new ConfigException("--since " + since + " is not before --until " + until);
        }
        return ReceiptFilter.ALL.between(from, to).withRoute(route).withKey(key);
    }

    Totals.Scope scope(ZoneId zone, Instant now) {
        ReceiptFilter filter = filter(zone, now);
        return new Totals.Scope(filter.from(), filter.until(), route, key);
    }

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
