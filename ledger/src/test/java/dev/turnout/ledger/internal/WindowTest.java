package dev.turnout.ledger.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WindowTest {
    @ParameterizedTest(name = "{5}")
    @CsvSource(textBlock = """
            DAY,   UTC,              2026-12-31T23:59:59.999Z, 2026-12-31, 2027-01-01T00:00:00Z, the year's last moment
            WEEK,  UTC,              2027-01-03T23:00:00Z,     2026-12-28, 2027-01-04T00:00:00Z, a week across New Year
            MONTH, UTC,              2027-01-31T12:00:00Z,     2027-01-01, 2027-02-01T00:00:00Z, the 31st
            MONTH, UTC,              2028-02-29T00:00:00Z,     2028-02-01, 2028-03-01T00:00:00Z, a leap day
            MONTH, Asia/Kolkata,     2026-10-31T18:30:00Z,     2026-11-01, 2026-11-30T18:30:00Z, a zone ahead of UTC
            DAY,   America/New_York, 2026-03-08T05:00:00Z,     2026-03-08, 2026-03-09T04:00:00Z, a day of 23 hours
            DAY,   America/New_York, 2026-11-01T04:00:00Z,     2026-11-01, 2026-11-02T05:00:00Z, a day of 25 hours
            WEEK,  Europe/Berlin,    2026-10-19T10:00:00Z,     2026-10-19, 2026-10-25T23:00:00Z, a week that ends in winter
            DAY,   America/Santiago, 2022-09-10T20:00:00Z,     2022-09-10, 2022-09-11T04:00:00Z, a midnight that is skipped
            DAY,   America/Havana,   2022-11-05T20:00:00Z,     2022-11-05, 2022-11-06T04:00:00Z, a midnight that comes twice
            """, quoteCharacter = '"')
    void aPeriodFollowsItsZonesCalendarAndTheNextBeginsAtItsEnd(
            Window window, ZoneId zone, Instant now, LocalDate firstDay, Instant end, String name) {
        Window.Period period = new Window.Period(firstDay, end);

        assertThat(window.at(now, zone)).as(name).contains(period);
        assertThat(window.at(end.minusMillis(1), zone)).contains(period);
        assertThat(window.at(end, zone).orElseThrow().firstDay()).isAfter(firstDay);
    }
}
