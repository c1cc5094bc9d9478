package dev.turnout.ledger.internal;

import dev.turnout.routing.internal.store.SessionStore;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.ToIntBiFunction;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Session state in the database. Over its budget, it forgets what was written longest ago. */
final class SqlSessionStore implements SessionStore {
    private static final int ENTRY_OVERHEAD = 100;

    private static final String PUT = """
            INSERT INTO session_entries (id, expires_ms, written_ms, size, long_key, content)
            VALUES (?, ?, ?, ?, ?, ?)
            ON CONFLICT (id) DO UPDATE SET expires_ms = excluded.expires_ms, written_ms = excluded.written_ms,
                size = excluded.size, content = excluded.content""";

    private static final String IF_UNCHANGED = " WHERE id = ? AND expires_ms + 0 > ? AND content = ?";
    private static final String SWAP =
            "UPDATE session_entries SET expires_ms = ?, written_ms = ?, size = ?, long_key = ?, content = ?"
                    + IF_UNCHANGED;

    /** Adding zero keeps the planner off the index of expiry times. */
    static final String REMOVE_BY_PREFIX = """
            DELETE FROM session_entries
            WHERE id >= :head AND id < :beyond AND expires_ms + 0 > :now
                AND substr(coalesce(long_key, id), 1, length(:prefix)) = :prefix""";

    private static final String NEWEST_OVER_BUDGET = """
            SELECT written_ms FROM (
                SELECT written_ms, sum(size) OVER (ORDER BY written_ms DESC) AS total FROM session_entries) AS sizes
            WHERE total > ? ORDER BY written_ms DESC LIMIT 1""";

    private final Database database;
    private final InstantSource clock;
    private final long budget;
    private final GroupCommit swaps;
    private final AtomicLong writtenSinceSweep = new AtomicLong();

    /** The budget counts the characters of keys and values. */
    SqlSessionStore(Database database, InstantSource clock, long budget) {
        this.database = database;
        this.clock = clock;
        this.budget = budget;
        this.swaps = new GroupCommit(database, SWAP);
    }

    @Override
    public Map<String, String> getAll(Collection<String> keys) {
        return keys.isEmpty() ? Map.of() : database.lookUp(statements -> select(statements, keys));
    }

    @Override
    public void putAll(Map<String, String> entries, Duration lifetime) {
        if (!entries.isEmpty()) {
            database.write(entries.keySet(), handle -> put(handle, entries, lifetime));
        }
    }

    @Override
    public @Nullable String update(String key, Duration lifetime, Function<@Nullable String, @Nullable String> change) {
        return update(key, get(key), lifetime, change);
    }

    /** Compares and sets, so that most changes are one statement. */
    @Override
    public @Nullable String update(
            String key,
            @Nullable String likely,
            Duration lifetime,
            Function<@Nullable String, @Nullable String> change) {
        String hoped = change.apply(likely);
        if (hoped != null
                && replace(
                        key,
                        likely,
                        hoped,
                        lifetime,
                        (sql, values) -> likely == null ? database.execute(sql, values) : swaps.execute(key, values))) {
            return hoped;
        }
        // Those who contend for a key take turns, since all but one would lose each round.
        return database.<@Nullable String>write(key, handle -> {
            while (true) {
                String old = select(HotStatements.of(handle), List.of(key)).get(key);
                String value = change.apply(old);
                if ((old == null && value == null)
                        || replace(key, old, value, lifetime, HotStatements.of(handle)::update)) {
                    return value;
                }
            }
        });
    }

    private boolean replace(
            String key,
            @Nullable String old,
            @Nullable String value,
            Duration lifetime,
            ToIntBiFunction<String, List<@Nullable Object>> statement) {
        long now = clock.millis();
        if (old == null) {
            List<@Nullable Object> values = row(key, Objects.requireNonNull(value), lifetime);
            values.add(now);
            return statement.applyAsInt(PUT + " WHERE session_entries.expires_ms <= ?", values) > 0;
        }
        List<@Nullable Object> values = value == null
                ? new ArrayList<>()
                : new ArrayList<>(row(key, value, lifetime).subList(1, 6));
        values.addAll(List.of(StoredText.id(key), now, StoredText.escape(old)));
        return statement.applyAsInt(value == null ? "DELETE FROM session_entries" + IF_UNCHANGED : SWAP, values) > 0;
    }

    @Override
    public boolean mayHold(String prefix) {
        String head = StoredText.head(prefix);
        List<Boolean> found = new ArrayList<>();
        return database.lookUp(statements -> {
            statements.select(
                    "SELECT 1 FROM session_entries WHERE id >= ? AND id < ? LIMIT 1",
                    List.of(head, head + StoredText.HIGHEST),
                    row -> found.add(true));
            return !found.isEmpty();
        });
    }

    @Override
    public int removeByPrefix(String prefix) {
        String head = StoredText.head(prefix);
        return database.write(
                prefix,
                handle -> handle.createUpdate(REMOVE_BY_PREFIX)
                        .bind("head", head)
                        .bind("beyond", head + StoredText.HIGHEST)
                        .bind("now", clock.millis())
                        .bind("prefix", StoredText.escape(prefix))
                        .execute());
    }

    /** Whether so much has been written that the budget should be checked ahead of time. */
    boolean needsSweep() {
        return writtenSinceSweep.get() > budget / 10;
    }

    /** Deletes what has expired, and then the oldest entries until a tenth of the budget is free. */
    void sweep() {
        writtenSinceSweep.set(0);
        Sql.purge(database, "session_entries", "id", "expires_ms", clock.millis());
        long size = database.read(handle -> handle.createQuery("SELECT coalesce(sum(size), 0) FROM session_entries")
                .mapTo(long.class)
                .one());
        if (size > budget) {
            database.read(handle -> handle.select(NEWEST_OVER_BUDGET, budget - budget / 10)
                            .mapTo(long.class)
                            .findOne())
                    .ifPresent(written -> Sql.purge(database, "session_entries", "id", "written_ms", written));
        }
    }

    private Map<String, String> select(HotStatements statements, Collection<String> keys) {
        Map<String, String> keysById = new HashMap<>();
        keys.forEach(key -> keysById.put(StoredText.id(key), key));
        Map<String, String> found = new HashMap<>();
        statements.selectIn("SELECT id, expires_ms, content FROM session_entries WHERE id", keysById.keySet(), row -> {
            if (row.getLong(2) > clock.millis()) {
                found.put(keysById.get(row.getString(1)), StoredText.unescape(row.getString(3)));
            }
        });
        return found;
    }

    private int put(Handle handle, Map<String, String> entries, Duration lifetime) {
        HotStatements.of(handle)
                .executeForEach(
                        PUT,
                        entries.entrySet().stream()
                                .map(entry -> row(entry.getKey(), entry.getValue(), lifetime))
                                .toList());
        return entries.size();
    }

    /** The values of {@link #PUT}. */
    private List<@Nullable Object> row(String key, String value, Duration lifetime) {
        long now = clock.millis();
        String id = StoredText.id(key);
        String whole = StoredText.escape(key);
        long size = (long) ENTRY_OVERHEAD + key.length() + value.length();
        writtenSinceSweep.addAndGet(size);
        return new ArrayList<>(Arrays.<@Nullable Object>asList(
                id, now + lifetime.toMillis(), now, size, id.equals(whole) ? null : whole, StoredText.escape(value)));
    }
}
