package dev.turnout.ledger.internal;

import java.util.ArrayList;
import java.util.List;

/** The lengths of time that are summed, counted from the epoch. Any period is a few dozen of them. */
enum SumPeriod {
    MINUTE(60_000),
    HOUR(3_600_000),
    DAY(86_400_000),
    SIXTEEN_DAYS(16 * 86_400_000L);

    /** The rows of one span that start at or after {@code from} and before {@code until}. */
    record Run(SumPeriod span, long from, long until) {}

    final long millis;

    SumPeriod(long millis) {
        this.millis = millis;
    }

    long floor(long time) {
        return Math.floorDiv(time, millis) * millis;
    }

    long ceiling(long time) {
        return Math.ceilDiv(time, millis) * millis;
    }

    /** Covers whole minutes exactly once, with this span in the middle and shorter ones at the edges. */
    List<Run> cover(long from, long until) {
        if (this == MINUTE) {
            return List.of(new Run(this, from, until));
        }
        SumPeriod shorter = this == HOUR ? MINUTE : this == DAY ? HOUR : DAY;
        if (ceiling(from) >= floor(until)) {
            return shorter.cover(from, until);
        }
        List<Run> runs = new ArrayList<>(shorter.cover(from, ceiling(from)));
        runs.add(new Run(this, ceiling(from), floor(until)));
        runs.addAll(shorter.cover(floor(until), until));
        return runs;
    }
}
