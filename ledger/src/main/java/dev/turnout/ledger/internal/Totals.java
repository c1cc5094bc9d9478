package dev.turnout.ledger.internal;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jspecify.annotations.Nullable;

/** Sums over receipts, in a time that depends little on how many there are. Reads throw {@code StoreException}. */
public final class Totals {
    private static final String SUMS =
            Sums.COLUMNS.stream().map("sum(%s)"::formatted).collect(joining(", "));

    /** Which receipts to sum. Null matches everything. The period is widened to whole minutes. */
    public record Scope(
            @Nullable Instant from,
            @Nullable Instant until,
            @Nullable String route,
            @Nullable String key) {
        public static final Scope ALL = new Scope(null, null, null, null);

        public Scope {
            from = from == null ? null : Instant.ofEpochMilli(SumPeriod.MINUTE.floor(from.toEpochMilli()));
            until = until == null ? null : Instant.ofEpochMilli(SumPeriod.MINUTE.ceiling(until.toEpochMilli()));
        }

        /** An open end lies on the longest span's edge, millennia away. */
        long start() {
            return from == null ? -100_000 * SumPeriod.SIXTEEN_DAYS.millis : from.toEpochMilli();
        }

        long end() {
            return until == null ? 200_000 * SumPeriod.SIXTEEN_DAYS.millis : until.toEpochMilli();
        }
    }

    /** The known spend of each step of time in which there was a receipt, oldest first. Days are those of UTC. */
    public record Series(Duration step, List<Step> steps) {}

    public record Step(Instant start, long turns, BigDecimal cost, BigDecimal baseline, long unpricedCalls) {}

    public record Reason(String text, String receiptId) {}

    private final Database database;
    private final Receipts receipts;

    Totals(Database database, Receipts receipts) {
        this.database = database;
        this.receipts = receipts;
    }

    public List<Map.Entry<SumKey, Sums>> byHead(Scope scope) {
        Select select = new Select("SELECT route_id, key_name, option_name, label, provider, model, judge, sums.*")
                .add(" FROM (SELECT head, " + SUMS + " FROM ")
                .periods(scope, SumPeriod.SIXTEEN_DAYS.cover(scope.start(), scope.end()))
                .add(" GROUP BY head) sums JOIN heads ON id = head");
        return rows(select, (row, context) -> Map.entry(head(row), Sums.read(row, 9)));
    }

    /** The dearest sessions first. */
    public List<Map.Entry<String, Sums>> bySession(Scope scope, int most) {
        Select select = new Select("SELECT session, " + SUMS + " FROM session_sums")
                .where(scope, "start_ms")
                .add(" AND session IN (SELECT session FROM session_sums")
                .where(scope, "start_ms")
                .add(" GROUP BY session ORDER BY sum(cost_nano) DESC, session LIMIT " + most + ")")
                .add(" GROUP BY session ORDER BY 2 DESC, session");
        return rows(select, (row, context) -> Map.entry(StoredText.unescape(row.getString(1)), Sums.read(row, 2)));
    }

    /** The sessions that match a search, the latest or the dearest first. */
    public List<SessionSearch.Hit> search(Scope scope, SessionSearch search, int skipped, int most) {
        Select select = new Select("SELECT session, key_name FROM session_sums JOIN heads ON id = head")
                .where(scope, "start_ms");
        if (search.text() != null) {
            select.add(
                    " AND lower(session) LIKE lower(?) ESCAPE '!'",
                    "%" + StoredText.escape(search.text()).replaceAll("[!%_]", "!$0") + "%");
        }
        select.add(" GROUP BY session, key_name HAVING sum(turns) > 0");
        if (search.incident() != null) {
            select.add(" AND sum(" + search.incident().count().name() + ") > 0");
        }
        if (search.model() != null) {
            select.add(" AND sum(CASE WHEN model = ? THEN 1 ELSE 0 END) > 0", StoredText.escape(search.model()));
        }
        if (search.option() != null) {
            select.add(" AND sum(CASE WHEN option_name = ? THEN 1 ELSE 0 END) > 0", StoredText.escape(search.option()));
        }
        select.add(" ORDER BY " + (search.dearestFirst() ? "sum(cost_nano)" : "max(start_ms)")
                + " DESC, session, key_name LIMIT " + most + " OFFSET " + skipped);
        return rows(
                select,
                (row, context) -> new SessionSearch.Hit(
                        StoredText.unescape(row.getString(1)),
                        row.getString(2).isEmpty() ? null : StoredText.unescape(row.getString(2))));
    }

    /** One session of one key, or with null of callers without a key. */
    public Sums ofSession(@Nullable String key, String session) {
        Select select = new Select("SELECT " + SUMS + " FROM session_sums")
                .add(" WHERE session = ?", StoredText.id(session))
                .heads(new Scope(null, null, null, key == null ? "" : key));
        return rows(select, (row, context) -> Sums.read(row, 1)).getFirst();
    }

    /** By the day; by the hour if the receipts lie within three days, and by the minute if within three hours. */
    public Series overTime(Scope scope) {
        long from = scope.start();
        long until = scope.end();
        Series series = new Series(Duration.ofDays(1), List.of());
        for (SumPeriod span : List.of(SumPeriod.DAY, SumPeriod.HOUR, SumPeriod.MINUTE)) {
            series = new Series(Duration.ofMillis(span.millis), steps(scope, span, from, until));
            if (series.steps().isEmpty()) {
                break;
            }
            from = Math.max(from, series.steps().getFirst().start().toEpochMilli());
            until = Math.min(until, series.steps().getLast().start().toEpochMilli() + span.millis);
            if (until - from > 3 * span.millis) {
                break;
            }
        }
        return series;
    }

    /** The newest first. */
    public List<Reason> reasons(Scope scope, Incident kind, int most) {
        Select select = new Select("SELECT reason, receipt_id FROM incidents")
                .where(scope, "time_ms")
                .add(" AND kind = ? ORDER BY time_ms DESC, receipt_id DESC LIMIT " + most, kind.name());
        return rows(
                select,
                (row, context) ->
                        new Reason(StoredText.unescape(row.getString(1)), StoredText.unescape(row.getString(2))));
    }

    /** Each run is first summed in the order of the table's key, which needs no sorting. */
    private List<Step> steps(Scope scope, SumPeriod span, long from, long until) {
        Select select = new Select("SELECT start_ms / %d * %1$d, sum(a), sum(b), sum(c), sum(d), sum(e), sum(f) FROM ("
                .formatted(span.millis));
        String union = "";
        for (SumPeriod.Run run : span.cover(from, until)) {
            select.add(union + "SELECT start_ms, sum(turns) a, sum(cost_nano) b, sum(cost_atto) c,")
                    .add(" sum(baseline_nano) d, sum(baseline_atto) e, sum(unpriced_calls) f FROM period_sums")
                    .where(scope, run)
                    .add(" GROUP BY start_ms");
            union = " UNION ALL ";
        }
        return rows(
                select.add(") runs GROUP BY 1 ORDER BY 1"),
                (row, context) -> new Step(
                        Instant.ofEpochMilli(row.getLong(1)),
                        row.getLong(2),
                        Sums.usd(row.getLong(3), row.getLong(4)),
                        Sums.usd(row.getLong(5), row.getLong(6)),
                        row.getLong(7)));
    }

    private static SumKey head(ResultSet row) throws SQLException {
        String[] names = new String[6];
        for (int i = 0; i < names.length; i++) {
            names[i] = StoredText.unescape(row.getString(i + 1));
        }
        return new SumKey(names[0], names[1], names[2], names[3], names[4], names[5], row.getInt(7) == 1);
    }

    private <T> List<T> rows(Select select, RowMapper<T> mapper) {
        receipts.flush();
        return database.read(handle -> handle.select(select.sql.toString(), select.values.toArray())
                .map(mapper)
                .list());
    }

    private static final class Select {
        private final StringBuilder sql = new StringBuilder();
        private final List<Object> values = new ArrayList<>();

        Select(String start) {
            sql.append(start);
        }

        Select add(String text, Object... bound) {
            sql.append(text);
            values.addAll(List.of(bound));
            return this;
        }

        Select periods(Scope scope, List<SumPeriod.Run> runs) {
            String before = "(";
            for (SumPeriod.Run run : runs) {
                add(before + "SELECT * FROM period_sums").where(scope, run);
                before = " UNION ALL ";
            }
            return add(") runs");
        }

        Select where(Scope scope, SumPeriod.Run run) {
            return add(
                            " WHERE length_ms = ? AND start_ms >= ? AND start_ms < ?",
                            run.span().millis,
                            run.from(),
                            run.until())
                    .heads(scope);
        }

        Select where(Scope scope, String time) {
            return add(" WHERE %s >= ? AND %1$s < ?".formatted(time), scope.start(), scope.end())
                    .heads(scope);
        }

        private Select heads(Scope scope) {
            if (scope.route() == null && scope.key() == null) {
                return this;
            }
            add(" AND head IN (SELECT id FROM heads WHERE 1 = 1");
            if (scope.route() != null) {
                add(" AND route_id = ?", StoredText.escape(scope.route()));
            }
            if (scope.key() != null) {
                add(" AND key_name = ?", StoredText.escape(scope.key()));
            }
            return add(")");
        }
    }
}
