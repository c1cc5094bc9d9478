package dev.turnout.routing.internal.session;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Marks a turn's later work as pending, for every replica. It is renewed while the work runs, so that a slow verdict still counts, but that of a crashed process is soon given up. Work that has lost its lease changes no state.
 */
public final class SessionLease implements AutoCloseable {
    private static final Duration LIFETIME = Duration.ofSeconds(10);
    private static final Duration RENEWAL = Duration.ofSeconds(3);
    private static final Duration POLL = Duration.ofMillis(20);

    private final Sessions sessions;
    private final StoredState memory;
    private final String turn;
    private final CountDownLatch closed = new CountDownLatch(1);

    SessionLease(Sessions sessions, StoredState memory, String turn) {
        this.sessions = sessions;
        this.memory = memory;
        this.turn = turn;
        sessions.localLeases.put(turn, closed);
        renewLater();
    }

    SessionState addedTo(SessionState state) {
        Instant now = sessions.clock.instant();
        return state.withLeases(now, leases -> leases.put(turn, expiry(now)));
    }

    /** The state once the leases that it held when first read are gone, or have been waited for long enough. */
    static SessionState awaitAll(Sessions sessions, String route, StoredState stored) {
        SessionState memory = stored.read();
        Instant deadline = sessions.clock.instant().plus(SlowJudges.LONGEST_WAIT);
        for (String turn : memory.leases().keySet()) {
            while (memory.leased(turn, sessions.clock.instant())
                    && sessions.slowJudges.worthWaitingFor(route, turn)
                    && !Thread.currentThread().isInterrupted()) {
                CountDownLatch local = sessions.localLeases.get(turn);
                if (!sessions.clock.instant().isBefore(deadline)) {
                    sessions.slowJudges.gaveUpOn(route, turn);
                } else if (local == null) {
                    LockSupport.parkNanos(POLL.toNanos());
                } else {
                    await(local, POLL.multipliedBy(10));
                }
                memory = stored.reread();
            }
        }
        return memory;
    }

    boolean holds(SessionState current) {
        return current.leased(turn, sessions.clock.instant());
    }

    @Override
    public void close() {
        try {
            Instant now = sessions.clock.instant();
            memory.update(stored -> stored.withLeases(now, leases -> leases.remove(turn)));
        } finally {
            sessions.localLeases.remove(turn);
            closed.countDown();
        }
    }

    private void renewLater() {
        CompletableFuture.delayedExecutor(RENEWAL.toMillis(), TimeUnit.MILLISECONDS, Thread::startVirtualThread)
                .execute(() -> {
                    if (closed.getCount() > 0) {
                        Instant now = sessions.clock.instant();
                        memory.update(stored -> stored.withLeases(now, leases -> leases.replace(turn, expiry(now))));
                        renewLater();
                    }
                });
    }

    private static long expiry(Instant now) {
        return now.plus(LIFETIME).toEpochMilli();
    }

    private static void await(CountDownLatch latch, Duration atMost) {
        try {
            boolean unused = latch.await(atMost.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
