package dev.turnout.ledger.internal;

import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.TemporalAdjusters;
import java.util.Locale;
import java.util.Optional;

/** What an allowance lasts for. Weeks begin on Monday. */
public enum Window {
    DAY,
    WEEK,
    MONTH,
    SESSION;

    /** One day, week or month of a time zone's calendar. */
    record Period(LocalDate firstDay, Instant end) {}

    /** The name that users write. */
    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The period that holds this moment; a session has none. */
    Optional<Period> at(Instant now, ZoneId zone) {
        LocalDate today = LocalDate.ofInstant(now, zone);
        LocalDate monday = today.with(TemporalAdjusters.previousOrSame(DayOfWeek.MONDAY));
        LocalDate first = today.withDayOfMonth(1);
        return switch (this) {
            case DAY -> period(today, today.plusDays(1), zone);
            case WEEK -> period(monday, monday.plusWeeks(1), zone);
            case MONTH -> period(first, first.plusMonths(1), zone);
            case SESSION -> Optional.empty();
        };
    }

    private static Optional<Period> period(LocalDate firstDay, LocalDate nextFirstDay, ZoneId zone) {
        return Optional.of(new Period(firstDay, nextFirstDay.atStartOfDay(zone).toInstant()));
    }
}
