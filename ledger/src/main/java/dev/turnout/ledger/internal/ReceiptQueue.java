package dev.turnout.ledger.internal;

import dev.turnout.routing.Receipt;
import dev.turnout.routing.internal.store.StoreException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Receipts on their way to the store. One stays here until its write has committed. The bound is kept at admission,
 * so a turn that was let in can always leave its receipt.
 */
final class ReceiptQueue {
    private static final System.Logger LOG = System.getLogger(ReceiptQueue.class.getName());
    private static final int BATCH = 200;
    private static final int BEHIND = 5 * BATCH;

    /** How long the writer rests for a batch to fill, unless somebody waits for it. */
    private static final Duration GATHER = Duration.ofMillis(100);

    private static final Duration RETRY = Duration.ofMillis(200);

    private record Queued(long number, Receipt receipt) {}

    private final Consumer<List<Receipt>> store;
    private final Function<List<Receipt>, String> elsewhere;
    private final int capacity;
    private final Duration patience;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition arrived = lock.newCondition();
    private final Condition attempted = lock.newCondition();
    private final Map<String, Queued> waiting = new LinkedHashMap<>();
    private final Thread writer;
    private long added;
    private long stored;
    private boolean failing;
    private boolean closed;

    /** {@code elsewhere} keeps what the store has not taken by the end, and says where. */
    ReceiptQueue(
            Consumer<List<Receipt>> store, Function<List<Receipt>, String> elsewhere, int capacity, Duration patience) {
        this.store = store;
        this.elsewhere = elsewhere;
        this.capacity = capacity;
        this.patience = patience;
        // A platform thread, so that busy virtual threads cannot keep it from its work.
        writer = Thread.ofPlatform().name("turnout-receipts").daemon().start(this::writeUntilClosed);
    }

    void add(Receipt receipt) {
        lock.lock();
        try {
            if (closed) {
                LOG.log(Level.ERROR, elsewhere.apply(List.of(receipt)));
                return;
            }
            // Removed first, to keep the map in the order of the numbers.
            waiting.remove(receipt.id());
            waiting.put(receipt.id(), new Queued(++added, receipt));
            arrived.signal();
            if (waiting.size() == BATCH && !failing) {
                LockSupport.unpark(writer);
            }
        } finally {
            lock.unlock();
        }
    }

    Optional<Receipt> find(String id) {
        lock.lock();
        try {
            return Optional.ofNullable(waiting.get(id)).map(Queued::receipt);
        } finally {
            lock.unlock();
        }
    }

    int size() {
        lock.lock();
        try {
            return waiting.size();
        } finally {
            lock.unlock();
        }
    }

    /** Waiting helps a store that is slow, but not one that is down: then turns go on while there is room. */
    void awaitRoom() {
        lock.lock();
        try {
            await(() -> waiting.size() < capacity && (failing || waiting.size() < BEHIND), patience);
            if (waiting.size() >= capacity) {
                throw new StoreException(
                        "The store is not taking receipts, and " + waiting.size()
                                + " are waiting for it. Try again shortly.",
                        null);
            }
        } finally {
            lock.unlock();
        }
    }

    /** Waits until the store has what was added before this call. */
    void flush() {
        lock.lock();
        try {
            long wanted = added;
            await(() -> stored >= wanted, patience);
            if (stored < wanted) {
                throw Database.unavailable(null);
            }
        } finally {
            lock.unlock();
        }
    }

    /** Writes what is waiting. If the store will not take it, it is kept elsewhere, and this throws. */
    void close() {
        boolean interrupted = Thread.interrupted();
        List<Receipt> left;
        lock.lock();
        try {
            long before;
            do {
                before = stored;
                await(waiting::isEmpty, patience.multipliedBy(3));
            } while (!waiting.isEmpty() && stored > before);
            closed = true;
            left = waiting.values().stream().map(Queued::receipt).toList();
            waiting.clear();
            arrived.signal();
        } finally {
            lock.unlock();
        }
        String keptAt = left.isEmpty() ? null : elsewhere.apply(left);
        try {
            writer.join(patience);
        } catch (InterruptedException e) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        if (keptAt != null) {
            throw new StoreException(keptAt, null);
        }
    }

    private void await(BooleanSupplier condition, Duration limit) {
        try {
            long left = limit.toNanos();
            while (left > 0 && !condition.getAsBoolean()) {
                if (!failing) {
                    LockSupport.unpark(writer);
                }
                left = attempted.awaitNanos(left);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void writeUntilClosed() {
        for (List<Queued> batch = nextBatch(); !batch.isEmpty(); batch = nextBatch()) {
            try {
                store.accept(batch.stream().map(Queued::receipt).toList());
                succeeded(batch);
                if (batch.size() < BATCH) {
                    LockSupport.parkNanos(GATHER.toNanos());
                }
            } catch (RuntimeException e) {
                failed(e);
                LockSupport.parkNanos(RETRY.toNanos());
            }
        }
    }

    private List<Queued> nextBatch() {
        lock.lock();
        try {
            while (waiting.isEmpty() && !closed) {
                arrived.awaitUninterruptibly();
            }
            return waiting.values().stream().limit(BATCH).toList();
        } finally {
            lock.unlock();
        }
    }

    private void succeeded(List<Queued> batch) {
        lock.lock();
        try {
            batch.forEach(queued -> waiting.remove(queued.receipt().id(), queued));
            stored = batch.getLast().number();
            if (failing) {
                LOG.log(Level.WARNING, "The store is taking receipts again.");
            }
            failing = false;
            attempted.signalAll();
        } finally {
            lock.unlock();
        }
    }

    private void failed(RuntimeException failure) {
        lock.lock();
        try {
            if (!failing) {
                LOG.log(Level.WARNING, "Receipts are waiting in memory for the store: " + Database.reason(failure));
            }
            failing = true;
            attempted.signalAll();
        } finally {
            lock.unlock();
        }
    }
}
