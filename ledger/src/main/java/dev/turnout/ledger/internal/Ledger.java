package dev.turnout.ledger.internal;

import dev.turnout.routing.internal.store.SessionStore;
import dev.turnout.routing.internal.store.StoreException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Everything that outlives the process. Any number of processes may open the same one. */
public final class Ledger implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Ledger.class.getName());
    private static final long SESSION_BUDGET = 1L << 30;
    private static final Duration SWEEP = Duration.ofMinutes(1);

    private final Database database;
    private final InstantSource clock;
    private final SqlSessionStore sessions;
    private final ReceiptTable receiptTable;
    private final Receipts receipts;
    private final Keys keys;
    private final Accounts accounts;
    private final RateLimiter rateLimiter;
    private final Delegations delegations;
    private final ScheduledExecutorService upkeep = Executors.newScheduledThreadPool(
            4, Thread.ofVirtual().name("turnout-upkeep").factory());
    private volatile @Nullable Duration retention;

    private Ledger(Database database, Keys keys, UnstoredReceipts unstored, InstantSource clock) {
        this.database = database;
        this.clock = clock;
        sessions = new SqlSessionStore(database, clock, SESSION_BUDGET);
        receiptTable = new ReceiptTable(database, clock);
        receipts = new Receipts(receiptTable, unstored);
        unstored.loadInto(receiptTable::putAll);
        this.keys = keys;
        accounts = new Accounts(database, clock);
        rateLimiter = new RateLimiter(database, clock);
        delegations = new Delegations(database, clock);
        every(Keys.REFRESH, keys::refreshIfAble);
        every(BalanceBatch.LEASE.dividedBy(3), accounts::settleOrphans);
        every(BalanceBatch.LEASE.dividedBy(3), rateLimiter::renewLeases);
        every(SWEEP, this::sweep);
        every(Duration.ofSeconds(1), () -> {
            if (sessions.needsSweep()) {
                sessions.sweep();
            }
        });
    }

    /**
     * Opens a SQLite file, creating it if need be, or a {@code postgres://} URL.
     *
     * @param home where receipts wait for the next start, if the store will not take them
     * @throws StoreException with the place and the cause, for the operator; never with the password
     */
    public static Ledger open(String location, Path home, InstantSource clock) {
        Database database = Database.open(location);
        Keys keys = new Keys(database, clock);
        try {
            // Not knowing whether there are keys must never look like having none.
            keys.refresh();
        } catch (RuntimeException e) {
            database.close();
            throw e;
        }
        return new Ledger(database, keys, new UnstoredReceipts(home, location), clock);
    }

    /** The same for a process that has no home. Such receipts then wait in the system's temporary folder. */
    public static Ledger open(String location, InstantSource clock) {
        return open(location, UnstoredReceipts.TEMPORARY, clock);
    }

    public SessionStore sessions() {
        return sessions;
    }

    public Receipts receipts() {
        return receipts;
    }

    public Totals totals() {
        return new Totals(database, receipts);
    }

    public Delegations delegations() {
        return delegations;
    }

    public Keys keys() {
        return keys;
    }

    public Accounts accounts() {
        return accounts;
    }

    public RateLimiter rateLimiter() {
        return rateLimiter;
    }

    /** From now on, deletes receipts once they are this old. Null keeps them all, as at the start. */
    public void keepReceiptsFor(@Nullable Duration age) {
        retention = age;
    }

    /** Deletes what is past its time, as happens every minute by itself. */
    public void sweep() {
        sessions.sweep();
        accounts.sweep();
        rateLimiter.sweep();
        delegations.sweep();
        Duration age = retention;
        if (age != null) {
            receiptTable.deleteBefore(clock.instant().minus(age));
        }
        database.eraseDeleted();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own failures, and ends with the executor.
    private void every(Duration pause, Runnable chore) {
        Runnable logged = () -> {
            try {
                chore.run();
            } catch (RuntimeException e) {
                if (!upkeep.isShutdown()) {
                    LOG.log(Level.WARNING, "The store's upkeep failed and will be tried again: " + Database.reason(e));
                }
            }
        };
        upkeep.scheduleWithFixedDelay(logged, pause.toMillis(), pause.toMillis(), TimeUnit.MILLISECONDS);
    }

    /**
     * Stores what is still queued, and disconnects.
     *
     * @throws StoreException if the store did not take every receipt. The message says where they are
     */
    @Override
    public void close() {
        upkeep.shutdownNow();
        accounts.close();
        try (database) {
            receipts.close();
        }
    }
}
