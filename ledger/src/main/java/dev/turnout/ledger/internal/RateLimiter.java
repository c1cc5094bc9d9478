package dev.turnout.ledger.internal;

import dev.turnout.routing.internal.store.StoreException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Holds keys to their {@code requests_per_minute} and {@code max_concurrent}, in every process that shares the store. */
public final class RateLimiter {
    private static final Duration MINUTE = Duration.ofMinutes(1);
    private static final Duration STORE_TIMEOUT = Duration.ofSeconds(5);

    /** A client can send its next request a moment before the end of its last one has reached the store. */
    private static final Duration HANDOVER = Duration.ofMillis(500);

    private static final Duration POLL = Duration.ofMillis(50);

    /** The answer to a request. One that is turned away does not count against either limit. */
    public sealed interface Result {}

    public record TooFrequent(Duration retryAfter) implements Result {}

    public record TooManyAtOnce() implements Result {}

    /** The request may run, and counts as running until this is closed. */
    public final class Permit implements Result, AutoCloseable {
        private final String id = UUID.randomUUID().toString();
        private final String account;

        private Permit(String account) {
            this.account = account;
        }

        @Override
        public void close() {
            try {
                if (active.remove(id)) {
                    inTurn(
                            account,
                            () -> database.write(
                                    List.of(),
                                    handle -> handle.execute("DELETE FROM active_requests WHERE id = ?", id)));
                }
            } catch (StoreException expected) {
                // The lease is no longer renewed, so the place becomes free when that runs out.
            }
        }
    }

    private final Database database;
    private final InstantSource clock;
    private final Set<String> active = ConcurrentHashMap.newKeySet();
    private final Map<String, Semaphore> turns = new ConcurrentHashMap<>();

    RateLimiter(Database database, InstantSource clock) {
        this.database = database;
        this.clock = clock;
    }

    /** Admits or refuses a request. For a key with a rate limit, a store that is down throws {@link StoreException}. */
    public Result acquire(Key key) {
        if (!key.rateLimited()) {
            return new Permit(key.name());
        }
        long start = System.nanoTime();
        while (true) {
            Result result = inTurn(key.name(), () -> tryAcquire(key));
            if (!(result instanceof TooManyAtOnce) || System.nanoTime() - start >= HANDOVER.toNanos()) {
                return result;
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
    }

    /** A read decides most refusals, so that a flood of requests writes nothing. */
    private Result tryAcquire(Key key) {
        Result refusal = database.<@Nullable Result>read(handle -> refusal(handle, key));
        if (refusal != null) {
            return refusal;
        }
        Result result = database.write("requests/" + key.name(), handle -> {
            Result late = refusal(handle, key);
            return late != null ? late : record(handle, key);
        });
        if (result instanceof Permit permit && key.maxConcurrent() != null) {
            active.add(permit.id);
        }
        return result;
    }

    private @Nullable Result refusal(Handle handle, Key key) {
        long now = clock.millis();
        if (key.requestsPerMinute() != null) {
            long wait = handle.select(
                            "SELECT time_ms FROM recent_requests WHERE account = ? AND seq = ?",
                            key.name(),
                            nextNumber(handle, key) - key.requestsPerMinute())
                    .mapTo(long.class)
                    .findOne()
                    .map(oldest -> oldest + MINUTE.toMillis() - now)
                    .orElse(0L);
            if (wait > 0) {
                return new TooFrequent(Duration.ofMillis(wait));
            }
        }
        if (key.maxConcurrent() != null) {
            int running = handle.select(
                            "SELECT count(*) FROM active_requests WHERE account = ? AND lease_ms > ?", key.name(), now)
                    .mapTo(int.class)
                    .one();
            if (running >= key.maxConcurrent()) {
                return new TooManyAtOnce();
            }
        }
        return null;
    }

    private Permit record(Handle handle, Key key) {
        Permit permit = new Permit(key.name());
        if (key.requestsPerMinute() != null) {
            long number = nextNumber(handle, key);
            handle.execute("INSERT INTO recent_requests VALUES (?, ?, ?)", key.name(), number, clock.millis());
            handle.execute(
                    "DELETE FROM recent_requests WHERE account = ? AND seq <= ?",
                    key.name(),
                    number - key.requestsPerMinute());
        }
        if (key.maxConcurrent() != null) {
            handle.execute("INSERT INTO active_requests VALUES (?, ?, ?)", permit.id, key.name(), leaseEnd());
        }
        return permit;
    }

    private static long nextNumber(Handle handle, Key key) {
        return handle.select("SELECT coalesce(max(seq), 0) + 1 FROM recent_requests WHERE account = ?", key.name())
                .mapTo(long.class)
                .one();
    }

    /** One request of a key uses the store at a time, so that a busy key cannot take every connection. */
    private <T> T inTurn(String account, Supplier<T> work) {
        Semaphore turn = turns.computeIfAbsent(account, unused -> new Semaphore(1, true));
        try {
            if (!turn.tryAcquire(STORE_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)) {
                throw Database.unavailable(null);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Database.unavailable(e);
        }
        try {
            return work.get();
        } finally {
            turn.release();
        }
    }

    /** Says that this process's requests are still running. Those of a dead process stop counting after a lease. */
    void renewLeases() {
        List<List<Object>> rows =
                active.stream().map(id -> List.<Object>of(leaseEnd(), id)).toList();
        if (!rows.isEmpty()) {
            database.write(List.of(), handle -> {
                HotStatements.of(handle).executeForEach("UPDATE active_requests SET lease_ms = ? WHERE id = ?", rows);
                return rows.size();
            });
        }
    }

    private long leaseEnd() {
        return clock.millis() + BalanceBatch.LEASE.toMillis();
    }

    /** A lapsed lease is kept for an hour, in case its process was only cut off from the store. */
    void sweep() {
        Sql.purge(database, "active_requests", "id", "lease_ms", clock.millis() - TimeUnit.HOURS.toMillis(1));
    }
}
