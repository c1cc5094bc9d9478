package dev.turnout.ledger.internal;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/** One transaction's changes to the sums. The busier the gateway, the more of a batch falls into the same few rows. */
final class SumChanges {
    private static final int REASON_LENGTH = 400;
    private static final Table PERIODS = new Table("period_sums", "length_ms");
    private static final Table SESSIONS = new Table("session_sums", "session");

    /** {@code lead} is the length of a span, or a session. */
    private record Row(Object lead, long start, long head) {}

    private final Map<SumKey, Long> heads = new HashMap<>();
    private final Map<Row, Sums> periods = new HashMap<>();
    private final Map<Row, Sums> sessions = new HashMap<>();
    private final List<List<?>> oldIncidents = new ArrayList<>();
    private final List<List<?>> newIncidents = new ArrayList<>();

    void add(ReceiptSums posting) {
        post(posting, 1);
        long time = posting.receipt.time().toEpochMilli();
        posting.incidents.forEach((kind, reason) -> newIncidents.add(List.of(
                kind.name(),
                time,
                StoredText.id(posting.receipt.id()),
                id(posting.head),
                StoredText.escape(
                        reason.length() > REASON_LENGTH ? reason.substring(0, REASON_LENGTH) + "…" : reason))));
    }

    void subtract(ReceiptSums posting) {
        post(posting, -1);
        long time = posting.receipt.time().toEpochMilli();
        for (Incident kind : posting.incidents.keySet()) {
            oldIncidents.add(List.of(kind.name(), time, StoredText.id(posting.receipt.id())));
        }
    }

    void write(Handle handle) {
        List<List<?>> named = new ArrayList<>();
        heads.forEach((head, id) -> {
            List<Object> values = new ArrayList<>(head.storedNames());
            values.addFirst(id);
            values.add(head.judge() ? 1 : 0);
            named.add(values);
        });
        HotStatements.of(handle)
                .executeForEach("INSERT INTO heads VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING", named);
        PERIODS.write(handle, periods);
        SESSIONS.write(handle, sessions);
        HotStatements.of(handle)
                .executeForEach(
                        "DELETE FROM incidents WHERE kind = ? AND time_ms = ? AND receipt_id = ?", oldIncidents);
        HotStatements.of(handle).executeForEach("INSERT INTO incidents VALUES (?, ?, ?, ?, ?)", newIncidents);
    }

    private void post(ReceiptSums posting, int sign) {
        long time = posting.receipt.time().toEpochMilli();
        String session = StoredText.idOrNull(posting.receipt.session());
        posting.sums.forEach((head, sums) -> {
            long id = id(head);
            for (SumPeriod span : SumPeriod.values()) {
                periods.computeIfAbsent(new Row(span.millis, span.floor(time), id), row -> new Sums())
                        .add(sums, sign);
            }
            if (session != null) {
                Row row = new Row(session, SumPeriod.MINUTE.floor(time), id(posting.head));
                sessions.computeIfAbsent(row, unused -> new Sums()).add(sums, sign);
            }
        });
    }

    private long id(SumKey head) {
        return heads.computeIfAbsent(head, SumKey::id);
    }

    private static final class Table {
        private final String upsert;
        private final String deleteIfEmpty;

        Table(String name, String lead) {
            upsert =
                    "INSERT INTO %s AS sums (%s, start_ms, head, %s) VALUES (%s) ON CONFLICT (%2$s, start_ms, head) DO UPDATE SET %s"
                            .formatted(
                                    name,
                                    lead,
                                    String.join(", ", Sums.COLUMNS),
                                    String.join(", ", Collections.nCopies(3 + Sums.COLUMNS.size(), "?")),
                                    Sums.COLUMNS.stream()
                                            .map("%s = sums.%1$s + excluded.%1$s"::formatted)
                                            .collect(joining(", ")));
            deleteIfEmpty =
                    "DELETE FROM %s WHERE %s = ? AND start_ms = ? AND head = ? AND entries = 0".formatted(name, lead);
        }

        void write(Handle handle, Map<Row, Sums> changes) {
            List<List<?>> changed = new ArrayList<>();
            List<List<?>> shrunk = new ArrayList<>();
            changes.forEach((row, sums) -> {
                List<Object> key = List.of(row.lead(), row.start(), row.head());
                if (!sums.equals(Sums.NONE)) {
                    List<Object> values = new ArrayList<>(key);
                    for (int i = 0; i < Sums.COLUMNS.size(); i++) {
                        values.add(sums.column(i));
                    }
                    changed.add(values);
                }
                if (sums.count(Sums.Count.ENTRIES) < 0) {
                    shrunk.add(key);
                }
            });
            HotStatements.of(handle).executeForEach(upsert, changed);
            HotStatements.of(handle).executeForEach(deleteIfEmpty, shrunk);
        }
    }
}
