package dev.turnout.routing.internal.session;

import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.Set;

/** Which routes' judges have kept turns waiting in vain, as this process has seen them. One prompt verdict clears a route. */
final class SlowJudges {
    /** The longest that a turn waits for the verdict on an earlier one. */
    static final Duration LONGEST_WAIT = Duration.ofSeconds(4);

    private static final int MOST_MISSES = 2;

    private final Map<String, Integer> misses =
            Caffeine.newBuilder().maximumSize(1_000).<String, Integer>build().asMap();
    private final Set<String> overdueTurns = Collections.newSetFromMap(
            Caffeine.newBuilder().maximumSize(10_000).<String, Boolean>build().asMap());

    boolean isSlow(String route) {
        return misses.getOrDefault(route, 0) >= MOST_MISSES;
    }

    boolean worthWaitingFor(String route, String turn) {
        return !isSlow(route) && !overdueTurns.contains(turn);
    }

    void gaveUpOn(String route, String turn) {
        if (overdueTurns.add(turn)) {
            misses.merge(route, 1, Integer::sum);
        }
    }

    void record(String route, Duration time, boolean timedOut) {
        if (timedOut) {
            misses.put(route, MOST_MISSES);
        } else if (time.compareTo(LONGEST_WAIT) <= 0) {
            misses.remove(route);
        }
    }
}
