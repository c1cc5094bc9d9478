package dev.turnout.ledger.internal;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Where delegating processes show their children, and other processes watch, stop and steer them. Every method may
 * throw a {@link dev.turnout.routing.internal.store.StoreException}.
 */
public final class Delegations {
    /** A root that has been silent for this long is taken to have died. */
    public static final Duration LEASE = Duration.ofSeconds(30);

    private static final Duration KEPT = Duration.ofDays(7);
    private static final String LOCK = "delegations";
    private static final String ALIVE = "(r.closed = 0 AND r.seen_ms > :lapsed)";

    private static final String PUT_ROOT = """
            INSERT INTO delegation_roots (id, conversation, key_name, seen_ms, closed) VALUES (?, ?, ?, ?, ?)
            ON CONFLICT (id) DO UPDATE SET seen_ms = excluded.seen_ms, closed = excluded.closed""";
    private static final String PUT_CHILD = """
            INSERT INTO delegation_children (receipt_id, root_id, tree_id, started_ms, running, body)
            VALUES (?, ?, ?, ?, ?, ?)
            ON CONFLICT (receipt_id) DO UPDATE SET running = excluded.running, body = excluded.body""";
    private static final String PUT_COMPLETION = """
            INSERT INTO delegation_completions (id, root_id, time_ms, body) VALUES (?, ?, ?, ?)
            ON CONFLICT (id) DO UPDATE SET time_ms = excluded.time_ms, body = excluded.body""";

    /**
     * One conversation's side in one process.
     *
     * @param conversation the name under which a later process finds the results that this one left
     */
    public record Root(
            String id, String conversation, @Nullable String key) {}

    /** A child's state, as JSON that the ledger does not read. Read back, it is running only if its root is alive. */
    public record Child(String receiptId, String treeId, Instant started, boolean running, String body) {}

    /** A wish from another process: with no child, for the whole tree; with no message, to stop. */
    public record Wish(
            String treeId,
            @Nullable String childId,
            @Nullable String message) {}

    public record Completion(String id, String body) {}

    private final Database database;
    private final InstantSource clock;

    Delegations(Database database, InstantSource clock) {
        this.database = database;
        this.clock = clock;
    }

    /** Renews a root's lease, or with {@code closed} gives it up, and stores what has changed. */
    public void publish(Root root, boolean closed, Collection<Child> children, Collection<Completion> completions) {
        long now = clock.millis();
        database.write(LOCK, handle -> {
            handle.execute(
                    PUT_ROOT,
                    root.id(),
                    StoredText.id(root.conversation()),
                    StoredText.idOrNull(root.key()),
                    now,
                    closed ? 1 : 0);
            for (Child child : children) {
                handle.execute(
                        PUT_CHILD,
                        child.receiptId(),
                        root.id(),
                        child.treeId(),
                        child.started().toEpochMilli(),
                        child.running() ? 1 : 0,
                        StoredText.escape(child.body()));
            }
            for (Completion completion : completions) {
                handle.execute(PUT_COMPLETION, completion.id(), root.id(), now, StoredText.escape(completion.body()));
            }
            return true;
        });
    }

    /** The ids of the latest trees, newest first: those of one key, or with null everyone's. */
    public List<String> trees(@Nullable String key, int limit) {
        String sql = "SELECT c.tree_id FROM delegation_children c JOIN delegation_roots r ON r.id = c.root_id"
                + (key == null ? "" : " WHERE r.key_name = ?")
                + " GROUP BY c.tree_id ORDER BY min(c.started_ms) DESC, c.tree_id LIMIT " + limit;
        Object[] values = key == null ? new Object[0] : new Object[] {StoredText.id(key)};
        return database.read(
                handle -> handle.select(sql, values).mapTo(String.class).list());
    }

    /** A tree's children, in the order in which they started. */
    public List<Child> children(String treeId) {
        String sql =
                "SELECT c.receipt_id, c.started_ms, CASE WHEN c.running = 1 AND " + ALIVE + " THEN 1 ELSE 0 END, c.body"
                        + " FROM delegation_children c JOIN delegation_roots r ON r.id = c.root_id"
                        + " WHERE c.tree_id = :tree ORDER BY c.started_ms, c.receipt_id";
        return database.read(handle -> handle.createQuery(sql)
                .bind("tree", StoredText.id(treeId))
                .bind("lapsed", lapsed())
                .map((row, context) -> new Child(
                        row.getString(1),
                        treeId,
                        Instant.ofEpochMilli(row.getLong(2)),
                        row.getInt(3) == 1,
                        StoredText.unescape(row.getString(4))))
                .list());
    }

    /** Leaves a wish for the process that runs its tree. False if none does. */
    public boolean request(Wish wish) {
        String owner = "SELECT r.id FROM delegation_children c JOIN delegation_roots r ON r.id = c.root_id"
                + " WHERE c.tree_id = :tree AND c.running = 1 AND " + ALIVE + " LIMIT 1";
        String put = "INSERT INTO delegation_requests (seq, root_id, tree_id, child_id, time_ms, message)"
                + " SELECT coalesce(max(seq), 0) + 1, ?, ?, ?, ?, ? FROM delegation_requests";
        String message = wish.message() == null ? null : StoredText.escape(wish.message());
        return database.write(LOCK, handle -> {
            Optional<String> root = handle.createQuery(owner)
                    .bind("tree", StoredText.id(wish.treeId()))
                    .bind("lapsed", lapsed())
                    .mapTo(String.class)
                    .findOne();
            root.ifPresent(id -> handle.execute(
                    put, id, wish.treeId(), StoredText.idOrNull(wish.childId()), clock.millis(), message));
            return root.isPresent();
        });
    }

    /** Removes and returns the wishes left for a root, oldest first. */
    public List<Wish> takeRequests(Root root) {
        Function<Handle, List<Wish>> read = handle -> handle.select(
                        "SELECT tree_id, child_id, message FROM delegation_requests WHERE root_id = ? ORDER BY seq",
                        root.id())
                .map((row, context) -> new Wish(
                        row.getString(1),
                        row.getString(2),
                        row.getString(3) == null ? null : StoredText.unescape(row.getString(3))))
                .list();
        if (database.read(read).isEmpty()) {
            return List.of();
        }
        return database.write(LOCK, handle -> {
            List<Wish> wishes = read.apply(handle);
            handle.execute("DELETE FROM delegation_requests WHERE root_id = ?", root.id());
            return wishes;
        });
    }

    /** The unconfirmed results that dead or closed roots of the same conversation and key left, oldest first. */
    public List<Completion> leftFor(Root root) {
        String sql = "SELECT c.id, c.body FROM delegation_completions c JOIN delegation_roots r ON r.id = c.root_id"
                + " WHERE r.conversation = :conversation AND coalesce(r.key_name, '') = :key AND r.id <> :root AND NOT "
                + ALIVE + " ORDER BY c.time_ms, c.id";
        return database.read(handle -> handle.createQuery(sql)
                .bind("conversation", StoredText.id(root.conversation()))
                .bind("key", StoredText.id(Objects.requireNonNullElse(root.key(), "")))
                .bind("root", root.id())
                .bind("lapsed", lapsed())
                .map((row, context) -> new Completion(row.getString(1), StoredText.unescape(row.getString(2))))
                .list());
    }

    /** Forgets a result that its conversation now has. */
    public void delivered(String completionId) {
        database.write(LOCK, handle -> handle.execute("DELETE FROM delegation_completions WHERE id = ?", completionId));
    }

    void sweep() {
        long limit = clock.instant().minus(KEPT).toEpochMilli();
        Sql.purge(database, "delegation_children", "receipt_id", "started_ms", limit);
        Sql.purge(database, "delegation_requests", "seq", "time_ms", limit);
        Sql.purge(database, "delegation_completions", "id", "time_ms", limit);
        Sql.purge(database, "delegation_roots", "id", "seen_ms", limit);
    }

    private long lapsed() {
        return clock.instant().minus(LEASE).toEpochMilli();
    }
}
