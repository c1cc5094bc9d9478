package dev.turnout.routing.internal.session;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Marks a turn's later work as pending, for every replica. It is renewed while the work runs, so a slow judge is
 * waited for but a crashed process only briefly. Work that has lost its lease changes no state.
 */
public final class SessionLease implements AutoCloseable {
    private static final Duration LIFETIME = Duration.ofSeconds(10);
    private static final Duration RENEWAL = Duration.ofSeconds(3);
    private static final Duration POLL = Duration.ofMillis(20);

    private final Sessions sessions;
    private final StoredState memory;
    private final String turn;
    private final CountDownLatch closed = new CountDownLatch(1);

    private SessionLease(Sessions sessions, StoredState memory, String turn) {
        this.sessions = sessions;
        this.memory = memory;
        this.turn = turn;
    }

    static SessionLease take(Sessions sessions, StoredState memory, String turn) {
        SessionLease lease = new SessionLease(sessions, memory, turn);
        sessions.localLeases.put(turn, lease.closed);
        Instant now = sessions.clock.instant();
        memory.update(stored -> stored.withLeases(now, leases -> leases.put(turn, expiry(now))));
        Thread.startVirtualThread(lease::renewUntilClosed);
        return lease;
    }

    /** The memory once the leases that it held when first read are gone. Later ones are not waited for. */
    static SessionState awaitAll(Sessions sessions, StoredState stored) {
        SessionState memory = stored.read();
        for (String turn : memory.leases().keySet()) {
            while (memory.leased(turn, sessions.clock.instant())
                    && !Thread.currentThread().isInterrupted()) {
                CountDownLatch local = sessions.localLeases.get(turn);
                if (local == null) {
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

    private void renewUntilClosed() {
        while (!await(closed, RENEWAL)) {
            Instant now = sessions.clock.instant();
            memory.update(stored -> stored.withLeases(now, leases -> leases.replace(turn, expiry(now))));
        }
    }

    private static long expiry(Instant now) {
        return now.plus(LIFETIME).toEpochMilli();
    }

    private static boolean await(CountDownLatch latch, Duration atMost) {
        try {
            return latch.await(atMost.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return true;
        }
    }
}
