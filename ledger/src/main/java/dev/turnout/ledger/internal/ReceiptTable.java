package dev.turnout.ledger.internal;

import dev.turnout.routing.Receipt;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The SQL for receipts. */
final class ReceiptTable {
    private static final String PUT = """
            INSERT INTO receipts (seq, id, time_ms, key_name, route_id, session, parent_id, body, option_name)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT (id) DO UPDATE SET seq = excluded.seq, time_ms = excluded.time_ms,
                key_name = excluded.key_name, route_id = excluded.route_id, session = excluded.session,
                parent_id = excluded.parent_id, body = excluded.body, option_name = excluded.option_name""";

    private static final String LATER_IN_ITS_SESSION = """
            SELECT 1 FROM receipts later
                WHERE later.session = receipts.session AND later.time_ms >= receipts.time_ms
                AND (later.time_ms > receipts.time_ms OR later.id > receipts.id)
                AND coalesce(later.key_name, '') = coalesce(receipts.key_name, '')""";

    private static final String EARLIER_IN_ITS_SESSION = """
            SELECT 1 FROM receipts earlier WHERE earlier.session = receipts.session AND earlier.id <> receipts.id
                AND coalesce(earlier.key_name, '') = coalesce(receipts.key_name, '')""";

    private final Database database;
    private final InstantSource clock;

    ReceiptTable(Database database, InstantSource clock) {
        this.database = database;
        this.clock = clock;
    }

    /** Stores receipts with distinct ids. Doing so twice is harmless, so an uncertain commit can be repeated. */
    void putAll(List<Receipt> receipts) {
        List<String> bodies =
                receipts.stream().map(each -> StoredText.escape(each.toJson())).toList();
        database.reserved().write("receipts", handle -> {
            // The clock keeps the numbers rising when retention has emptied the table.
            long seq = Math.max(lastSeq(handle), clock.millis() * 1000);
            List<String> options = SumUpdater.put(handle, receipts);
            List<List<@Nullable Object>> rows = new ArrayList<>();
            for (int i = 0; i < receipts.size(); i++) {
                Receipt receipt = receipts.get(i);
                rows.add(Arrays.<@Nullable Object>asList(
                        ++seq,
                        StoredText.id(receipt.id()),
                        receipt.time().toEpochMilli(),
                        StoredText.idOrNull(receipt.key()),
                        StoredText.id(receipt.routeId()),
                        StoredText.idOrNull(receipt.session()),
                        StoredText.idOrNull(receipt.parentId()),
                        bodies.get(i),
                        options.get(i)));
            }
            HotStatements.of(handle).executeForEach(PUT, rows);
            return seq;
        });
    }

    Optional<Receipt> find(String id) {
        return rows(new Where().and("id = ?", StoredText.id(id)), "id", 1).stream()
                .map(Row::receipt)
                .findFirst();
    }

    List<Receipt> newest(ReceiptFilter filter, @Nullable Receipt olderThan, int limit) {
        return newest(Where.of(filter), olderThan, limit);
    }

    List<Receipt> lastOfEachSession(ReceiptFilter filter, @Nullable Receipt olderThan, int limit) {
        // As in Where.of, the expression keeps SQLite on the index of sessions.
        String sameRoute = filter.route() == null ? "" : " AND later.route_id || '' = receipts.route_id";
        // Unlike NOT EXISTS, this is never planned as a join of the whole table.
        String last = "(" + LATER_IN_ITS_SESSION + sameRoute + " LIMIT 1) IS NULL";
        String several = "session IS NOT NULL AND (" + EARLIER_IN_ITS_SESSION + " LIMIT 1) IS NOT NULL";
        return newest(Where.of(filter).and(several).and(last), olderThan, limit);
    }

    List<Receipt> newestWith(Incident kind, ReceiptFilter filter, @Nullable Receipt olderThan, int limit) {
        // A session's receipts are fewer than the ledger's incidents.
        String has = filter.session() == null
                ? "id IN (SELECT receipt_id FROM incidents WHERE kind = ?)"
                : "EXISTS (SELECT 1 FROM incidents WHERE kind = ? AND incidents.time_ms = receipts.time_ms AND receipt_id = receipts.id)";
        return newest(Where.of(filter).and(has, kind.name()), olderThan, limit);
    }

    private List<Receipt> newest(Where where, @Nullable Receipt olderThan, int limit) {
        if (olderThan != null) {
            where.and("(time_ms, id) < (?, ?)", olderThan.time().toEpochMilli(), StoredText.id(olderThan.id()));
        }
        return rows(where, "time_ms DESC, id DESC", limit).stream()
                .map(Row::receipt)
                .toList();
    }

    Receipts.Page after(long cursor, ReceiptFilter filter, int limit) {
        List<Row> rows = rows(Where.of(filter).and("seq > ?", cursor), "seq", limit);
        return new Receipts.Page(
                rows.stream().map(Row::receipt).toList(),
                rows.isEmpty() ? cursor : rows.getLast().seq());
    }

    long end() {
        return database.read(ReceiptTable::lastSeq);
    }

    void deleteBefore(Instant time) {
        boolean more = true;
        while (more) {
            more = database.write("receipts", handle -> SumUpdater.deleteSome(handle, time));
        }
    }

    private static long lastSeq(Handle handle) {
        return handle.createQuery("SELECT coalesce(max(seq), 0) FROM receipts")
                .mapTo(long.class)
                .one();
    }

    private List<Row> rows(Where where, String order, int limit) {
        String sql = "SELECT seq, body FROM receipts WHERE " + where.sql + " ORDER BY " + order + " LIMIT " + limit;
        return database.read(handle -> handle.select(sql, where.values.toArray())
                .map((row, context) -> new Row(row.getLong(1), row.getString(2)))
                .list());
    }

    private record Row(long seq, String body) {
        Receipt receipt() {
            return Receipt.fromJson(StoredText.unescape(body));
        }
    }

    private static final class Where {
        private final StringBuilder sql = new StringBuilder("1 = 1");
        private final List<Object> values = new ArrayList<>();

        static Where of(ReceiptFilter filter) {
            // Without statistics SQLite may walk a key's or a route's million rows to find one session's few.
            // An expression keeps it off those two indexes.
            String wide = filter.session() == null && filter.parent() == null ? "" : " || ''";
            return new Where()
                    .time("time_ms >= ?", filter.from())
                    .time("time_ms < ?", filter.until())
                    .text(
                            "".equals(filter.key()) ? "coalesce(key_name, '') = ?" : "key_name" + wide + " = ?",
                            filter.key())
                    .text("route_id" + wide + " = ?", filter.route())
                    .text("session = ?", filter.session())
                    .text("parent_id = ?", filter.parent());
        }

        Where and(String condition, Object... bound) {
            sql.append(" AND ").append(condition);
            values.addAll(List.of(bound));
            return this;
        }

        private Where time(String condition, @Nullable Instant time) {
            return time == null ? this : and(condition, time.toEpochMilli());
        }

        private Where text(String condition, @Nullable String text) {
            return text == null ? this : and(condition, StoredText.id(text));
        }
    }
}
