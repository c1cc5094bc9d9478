package dev.turnout.cli.internal.report;

import dev.turnout.lab.internal.report.TypedTime;
import dev.turnout.ledger.internal.ReceiptFilter;
import dev.turnout.ledger.internal.Totals;
import dev.turnout.routing.ConfigException;
import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which receipts a command reads. */
final class ScopeOptions {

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
        Instant from = since == null ? null : TypedTime.parse("--since", since, 0, zone, now);
        Instant to = until == null ? null : TypedTime.parse("--until", until, 1, zone, now);
        if (from != null && to != null && !from.isBefore(to)) {
            throw new ConfigException("--since " + since + " is not before --until " + until);
        }
        return ReceiptFilter.ALL.between(from, to).withRoute(route).withKey(key);
    }

    Totals.Scope scope(ZoneId zone, Instant now) {
        ReceiptFilter filter = filter(zone, now);
        return new Totals.Scope(filter.from(), filter.until(), route, key);
    }
}
