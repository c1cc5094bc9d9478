package dev.turnout.engine.internal.http;

import io.vertx.core.Context;
import io.vertx.core.internal.ContextInternal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * Shares the heap among the requests in flight and the responses to them. Each request has one {@link Reservation},
 * which grows as its bytes arrive and is given back when its last user is done.
 *
 * <p>A reservation that cannot grow waits briefly. It keeps what it has meanwhile, so several could wait for each
 * other. To prevent that, the youngest are refused as soon as the oldest could not go on without their memory. A large
 * reservation never overtakes an older one that waits. Small ones may, and a part of the budget is kept for them, so
 * ordinary turns go on beside a flood of large ones.
 */
public final class MemoryBudget {
    public static final String ERROR_CODE = "overloaded";
    public static final Map<String, String> RETRY_AFTER = Map.of("retry-after", "2");
    public static final String NEEDS_LARGER_HEAP =
            "needs more memory than Turnout's heap can give; raise -Xmx in TURNOUT_JAVA_OPTS";

    /** What the process needs for itself, before any request. */
    private static final long BASELINE_BYTES = 32L << 20;

    /** The budget of this process. The rest of the heap is for idle connections, queued receipts and the collector. */
    public static final MemoryBudget HEAP = new MemoryBudget(
            Math.max(Runtime.getRuntime().maxMemory() - BASELINE_BYTES, BASELINE_BYTES / 2) / 4 * 3,
            Duration.ofSeconds(5));

    /** A waiting request holds its headers and a read or two, which the budget does not cover yet. */
    private static final long CAPACITY_PER_WAITER = 1 << 20;

    private static final int FEWEST_WAITERS = 16;

    /** The answer to a request for memory. */
    public enum Answer {
        GRANTED,
        /** Others hold the memory. A later request may get it. */
        BUSY,
        /** The reservation would not fit even if it were alone. */
        TOO_LARGE
    }

    private record Waiter(Reservation owner, long bytes, long ceiling, CompletableFuture<Answer> answer) {}

    private final long capacity;
    private final Duration wait;

    /** The most that requests may fill. The rest is kept for the responses to those that were let in. */
    private final long requestCeiling;

    /** The most that all large reservations may hold together. */
    private final long largeCeiling;

    private final long largeFrom;
    private final List<Waiter> waiters = new ArrayList<>();
    private long used;
    private long usedByLarge;
    private long opened;

    public MemoryBudget(long capacity, Duration wait) {
        this.capacity = capacity;
        this.wait = wait;
        this.requestCeiling = capacity / 16 * 15;
        this.largeCeiling = capacity / 8 * 7;
        this.largeFrom = capacity / 64;
    }

    /** An empty reservation, which the caller must close. */
    public synchronized Reservation open() {
        return new Reservation(this, ++opened);
    }

    /** The most that one reservation can ever hold. */
    public long largestReservation() {
        return largeCeiling;
    }

    public synchronized long reservedBytes() {
        return used;
    }

    /** How many requests for memory are waiting. */
    public synchronized int waiting() {
        return waiters.size();
    }

    private CompletableFuture<Answer> grow(Reservation owner, long bytes, long ceiling) {
        Waiter waiter = new Waiter(owner, bytes, ceiling, new CompletableFuture<>());
        change(() -> {
            boolean mayWait =
                    waiters.size() < Math.max(FEWEST_WAITERS, capacity / CAPACITY_PER_WAITER) || ceiling == capacity;
            if (owner.users > 0 && (mayWait || (fits(waiter) && !isLarge(waiter)))) {
                waiters.add(waiter);
            } else {
                waiter.answer().complete(Answer.BUSY);
            }
        });
        if (!waiter.answer().isDone()) {
            CompletableFuture.delayedExecutor(wait.toNanos(), TimeUnit.NANOSECONDS, Runnable::run)
                    .execute(() -> giveUp(waiter));
        }
        return waiter.answer();
    }

    private void giveUp(Waiter waiter) {
        boolean stillWaiting;
        synchronized (this) {
            stillWaiting = waiters.remove(waiter);
        }
        if (stillWaiting) {
            waiter.answer().complete(Answer.BUSY);
            change(() -> {});
        }
    }

    /** Makes a change under the lock, and then answers the waiters that it decides, outside the lock. */
    private void change(Runnable change) {
        List<Runnable> answers = new ArrayList<>();
        synchronized (this) {
            change.run();
            if (waiters.isEmpty()) {
                return;
            }
            waiters.sort(Comparator.comparingLong(waiter -> waiter.owner().number));
            // What the waiters before this one hold and want, which it must leave room for.
            long claimedByOlder = 0;
            for (Waiter waiter : List.copyOf(waiters)) {
                Answer answer;
                if (waiter.owner().held + waiter.bytes() > largeCeiling) {
                    answer = Answer.TOO_LARGE;
                } else if (waiter.owner().users == 0) {
                    answer = Answer.BUSY;
                } else if (fits(waiter) && !(isLarge(waiter) && claimedByOlder > 0)) {
                    resize(waiter.owner(), waiter.bytes());
                    answer = Answer.GRANTED;
                } else if (!isLarge(waiter)) {
                    continue;
                } else if (claimedByOlder + waiter.owner().held <= largeCeiling) {
                    claimedByOlder += waiter.owner().held + (claimedByOlder == 0 ? waiter.bytes() : 0);
                    continue;
                } else {
                    answer = Answer.BUSY;
                }
                waiters.remove(waiter);
                answers.add(() -> waiter.answer().complete(answer));
            }
        }
        answers.forEach(Runnable::run);
    }

    private boolean isLarge(Waiter waiter) {
        return waiter.owner().held + waiter.bytes() > largeFrom;
    }

    private boolean fits(Waiter waiter) {
        long held = waiter.owner().held;
        return used + waiter.bytes() <= waiter.ceiling()
                && usedByLarge - largePart(held) + largePart(held + waiter.bytes()) <= largeCeiling;
    }

    private long largePart(long held) {
        return held > largeFrom ? held : 0;
    }

    private void resize(Reservation owner, long bytes) {
        usedByLarge += largePart(owner.held + bytes) - largePart(owner.held);
        used += bytes;
        owner.held += bytes;
    }

    /** The memory of one request. It is given back once its opener and all who retained it have closed it. */
    public static final class Reservation implements AutoCloseable {
        private final MemoryBudget budget;
        private final long number;
        private long held;
        private long forBody;
        private int users = 1;

        private Reservation(MemoryBudget budget, long number) {
            this.budget = budget;
            this.number = number;
        }

        /** The reservation of the request that a context serves, or else a new one. The caller must close it. */
        public static Reservation retainFor(Context context) {
            ContextInternal internal = (ContextInternal) context;
            Object attached = internal.isDuplicate() ? locals(internal).get(Reservation.class) : null;
            return attached instanceof Reservation reservation ? reservation.retain() : HEAP.open();
        }

        /** A context on the same event loop, whose provider calls count their responses in this reservation. */
        public Context attachTo(Context eventLoop) {
            ContextInternal own = ((ContextInternal) eventLoop).duplicate();
            locals(own).put(Reservation.class, this);
            return own;
        }

        private static Map<Object, Object> locals(ContextInternal context) {
            return Objects.requireNonNull(context.getLocal(ContextInternal.LOCAL_MAP, ConcurrentHashMap::new));
        }

        /** Keeps the memory reserved until one more {@link #close}. */
        public Reservation retain() {
            synchronized (budget) {
                users++;
            }
            return this;
        }

        /** Asks for more memory for the request. The answer comes at once, or on any thread after a short wait. */
        public CompletableFuture<Answer> grow(long bytes) {
            return budget.grow(this, bytes, budget.requestCeiling);
        }

        /** Waits for more memory, or throws an {@link OutOfBudgetException}. */
        public void require(long bytes) {
            Answer answer = grow(bytes).join();
            if (answer != Answer.GRANTED) {
                throw new OutOfBudgetException(answer);
            }
        }

        /** As {@link #grow}, for a provider's response, which may also use the part that requests must leave free. */
        CompletableFuture<Answer> growForResponse(long bytes) {
            return budget.grow(this, bytes, budget.capacity);
        }

        /** Counts memory that is in use already, whether or not it fits. */
        void force(long bytes) {
            budget.change(() -> budget.resize(this, bytes));
        }

        /** Whether so much is free that this much more would keep nobody waiting. */
        public boolean canSpare(long bytes) {
            synchronized (budget) {
                return held + bytes <= budget.largeFrom && budget.used + bytes <= budget.capacity / 8;
            }
        }

        /** Says how much of this stands for the request's body. */
        public void countAsBody(long bytes) {
            synchronized (budget) {
                forBody = bytes;
            }
        }

        /** Gives back the part that stood for the body. */
        public void releaseBody() {
            budget.change(() -> {
                budget.resize(this, -Math.min(forBody, held));
                forBody = 0;
            });
        }

        /** Gives back a part. */
        public void shrink(long bytes) {
            budget.change(() -> budget.resize(this, -Math.min(bytes, held)));
        }

        @Override
        public void close() {
            budget.change(() -> {
                if (--users == 0) {
                    budget.resize(this, -held);
                }
            });
        }
    }
}
