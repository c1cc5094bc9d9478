package dev.turnout.engine.internal;

import dev.turnout.routing.internal.turn.Route;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;

/** The turns that are still running or being judged, which a shutdown waits for. */
public final class OpenJobs {
    private static final Duration POLL = Duration.ofMillis(5);

    private final Set<Job> jobs = ConcurrentHashMap.newKeySet();

    public int count() {
        return jobs.size();
    }

    /** The route of each turn whose router has yet to decide. */
    public List<Route> deciding() {
        return jobs.stream()
                .filter(Job::deciding)
                .map(job -> job.offering().route())
                .toList();
    }

    /** Waits until there are none, and says whether that happened in time. */
    public boolean awaitNone(Duration atMost) {
        long start = System.nanoTime();
        while (!jobs.isEmpty() && System.nanoTime() - start < atMost.toNanos()) {
            LockSupport.parkNanos(POLL.toNanos());
        }
        return jobs.isEmpty();
    }

    /** Cancels all their calls, background judges included. Each still ends with a receipt. */
    public void stopAll() {
        jobs.forEach(Job::stop);
    }

    void add(Job job) {
        jobs.add(job);
    }

    void remove(Job job) {
        jobs.remove(job);
    }
}
