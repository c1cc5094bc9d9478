package dev.turnout.ledger.internal;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * Runs one statement for many threads. A caller that is alone runs its own. Those who arrive meanwhile share the next
 * commit, on a thread that no caller's interrupt can reach. The queue is bounded by the turns in flight.
 */
final class GroupCommit {
    private static final int BATCH = 200;

    private record Queued(String key, List<@Nullable Object> values, CompletableFuture<Integer> changedRows) {}

    private final Database database;
    private final String sql;
    private final Queue<Queued> queue = new ArrayDeque<>();
    private boolean running;

    GroupCommit(Database database, String sql) {
        this.database = database;
        this.sql = sql;
    }

    /** Returns how many rows it changed, once that is committed. The key is that of the row. */
    int execute(String key, List<@Nullable Object> values) {
        Queued queued = new Queued(key, values, new CompletableFuture<>());
        if (joinsQueue(queued)) {
            try {
                return queued.changedRows().join();
            } catch (CompletionException e) {
                throw Database.unavailable(e.getCause());
            }
        }
        try {
            return database.execute(sql, values);
        } finally {
            List<Queued> batch = nextBatch();
            if (!batch.isEmpty()) {
                Thread.startVirtualThread(() -> commitUntilNoneWait(batch));
            }
        }
    }

    private synchronized boolean joinsQueue(Queued queued) {
        if (running) {
            return queue.add(queued);
        }
        running = true;
        return false;
    }

    /** If nobody waits, the next caller runs its own statement. */
    private synchronized List<Queued> nextBatch() {
        List<Queued> batch = new ArrayList<>();
        while (batch.size() < BATCH && !queue.isEmpty()) {
            batch.add(queue.remove());
        }
        running = !batch.isEmpty();
        return batch;
    }

    private void commitUntilNoneWait(List<Queued> first) {
        for (List<Queued> batch = first; !batch.isEmpty(); batch = nextBatch()) {
            // Rows are locked in one order, so that two replicas cannot wait for each other.
            batch.sort(Comparator.comparing(Queued::key));
            try {
                int[] changed = database.executeForEach(
                        sql, batch.stream().map(Queued::values).toList());
                for (int i = 0; i < changed.length; i++) {
                    batch.get(i).changedRows().complete(changed[i]);
                }
            } catch (RuntimeException | Error e) {
                // Those behind the batch would each wait for a store that is down.
                synchronized (this) {
                    batch.addAll(queue);
                    queue.clear();
                }
                batch.forEach(queued -> queued.changedRows().completeExceptionally(e));
            }
        }
    }
}
