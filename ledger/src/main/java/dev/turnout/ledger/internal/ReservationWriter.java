package dev.turnout.ledger.internal;

import dev.turnout.routing.internal.store.StoreException;
import java.lang.System.Logger.Level;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/**
 * Enters reservations and settlements in the books, in order.
 *
 * <p>All calls of one key contend for one lock in the database, and a commit waits for the disk. So one thread enters
 * everything that has gathered in a single transaction: the busier the key, the more calls a commit serves. It also
 * keeps the books out of reach of a caller's interrupt.
 *
 * <p>When the store fails, those who wanted a reservation are refused at once, and settlements wait here until it is
 * back. The queue is bounded by the calls in flight, since none is let in meanwhile.
 */
final class ReservationWriter {
    private static final System.Logger LOG = System.getLogger(ReservationWriter.class.getName());
    private static final int BATCH = 500;
    private static final Duration RETRY = Duration.ofMillis(100);
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    /** The future completes when the entry has been committed. */
    private record Queued(ReservationChange entry, CompletableFuture<Boolean> entered) {}

    private final Database database;
    private final InstantSource clock;
    private final BlockingDeque<Queued> queue = new LinkedBlockingDeque<>();
    private final Thread thread;
    private volatile CompletableFuture<Boolean> last = CompletableFuture.completedFuture(true);
    private volatile boolean closed;
    private volatile boolean failing;

    ReservationWriter(Database database, InstantSource clock) {
        this.database = database;
        this.clock = clock;
        thread = Thread.ofPlatform().name("turnout-books").daemon().start(this::work);
    }

    static String lock(String account) {
        return "account/" + account;
    }

    /** Never blocks for long. */
    synchronized void submit(ReservationChange entry) {
        Queued queued = new Queued(entry, new CompletableFuture<>());
        if (closed) {
            refuse(queued, Database.unavailable(null));
            return;
        }
        queue.add(queued);
        if (entry instanceof ReservationChange.Settle) {
            last = queued.entered();
        } else if (entry instanceof ReservationChange.Orphan && !failing) {
            last = last.thenCombine(queued.entered(), Boolean::logicalAnd);
        }
    }

    /** Waits a while for the settlements submitted so far, unless the store is known to be failing. */
    void catchUp() {
        if (!failing) {
            awaitLast();
        }
    }

    private void awaitLast() {
        last.copy()
                .completeOnTimeout(false, PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    /** What cannot be settled now will be orphaned, and so charged in full. */
    void close() {
        awaitLast();
        if (!last.isDone()) {
            LOG.log(Level.WARNING, "Some calls could not be settled, and will count at their reserved amounts.");
        }
        synchronized (this) {
            closed = true;
        }
        thread.interrupt();
    }

    private void work() {
        try {
            while (!closed) {
                List<Queued> batch = new ArrayList<>(List.of(queue.take()));
                queue.drainTo(batch, BATCH - 1);
                enter(batch);
            }
        } catch (InterruptedException expected) {
            // Closed.
        }
        queue.forEach(queued -> refuse(queued, Database.unavailable(null)));
    }

    private void enter(List<Queued> batch) {
        List<ReservationChange> entries = batch.stream().map(Queued::entry).toList();
        Set<String> locks = entries.stream().map(entry -> lock(entry.account())).collect(Collectors.toSet());
        Map<ReservationChange.Reserve, KeyStatus> answers = new HashMap<>();
        try {
            database.write(locks, handle -> apply(handle, entries, answers));
        } catch (RuntimeException e) {
            recover(batch, answers.keySet(), e);
            return;
        }
        failing = false;
        answers.forEach((reserve, standing) -> reserve.answer().complete(standing));
        batch.forEach(queued -> queued.entered().complete(true));
    }

    /** Fills in the answers last, so that after a failure they name the reservations that may have been committed. */
    private BalanceBatch apply(
            Handle handle, List<ReservationChange> entries, Map<ReservationChange.Reserve, KeyStatus> answers) {
        List<AllowanceMeters> asked = new ArrayList<>();
        List<String> existing = new ArrayList<>();
        for (ReservationChange entry : entries) {
            if (entry instanceof ReservationChange.Reserve reserve) {
                asked.add(reserve.meters());
            } else {
                existing.add(entry.reservation());
            }
        }
        BalanceBatch books = new BalanceBatch(handle, clock.millis(), asked, existing);
        Map<ReservationChange.Reserve, KeyStatus> decided = new HashMap<>();
        for (ReservationChange entry : entries) {
            switch (entry) {
                case ReservationChange.Reserve reserve -> decided.put(reserve, books.reserve(reserve));
                case ReservationChange.Shrink shrink -> books.shrink(shrink.reservation(), shrink.amount());
                case ReservationChange.Settle settle ->
                    books.settle(settle.reservation(), settle.cost(), settle.estimate());
                case ReservationChange.Renew renew -> books.renew(renew.reservation());
                case ReservationChange.Orphan orphan -> books.orphan(orphan.reservation());
            }
        }
        books.write();
        answers.putAll(decided);
        return books;
    }

    private void recover(List<Queued> batch, Set<ReservationChange.Reserve> uncertain, RuntimeException cause) {
        if (!failing) {
            LOG.log(
                    Level.WARNING,
                    "Calls under an allowance are refused until the store is back: " + Database.reason(cause));
        }
        failing = true;
        uncertain.forEach(reserve ->
                submit(new ReservationChange.Settle(reserve.account(), reserve.reservation(), BigDecimal.ZERO, false)));
        // Those behind the batch are refused too: enough settlements ahead of them would keep them waiting for good.
        queue.drainTo(batch);
        for (Queued queued : batch.reversed()) {
            if (queued.entry() instanceof ReservationChange.Settle) {
                queue.addFirst(queued);
            } else {
                refuse(queued, Database.unavailable(cause));
            }
        }
        LockSupport.parkNanos(RETRY.toNanos());
    }

    private static void refuse(Queued queued, StoreException failure) {
        if (queued.entry() instanceof ReservationChange.Reserve reserve) {
            reserve.answer().completeExceptionally(failure);
        }
        queued.entered().complete(false);
    }
}
