package dev.turnout.engine.internal;

import dev.turnout.routing.internal.turn.HostCall;
import dev.turnout.routing.internal.turn.RealTurn;
import dev.turnout.routing.internal.turn.Route;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;

/** The turns that are still running or being judged, which a shutdown waits for. */
public final class OpenTurns {
    private static final Duration POLL = Duration.ofMillis(5);

    private final Set<RealTurn<?>> turns = ConcurrentHashMap.newKeySet();

    public int count() {
        return turns.size();
    }

    /** The route of each turn whose router has yet to decide. */
    public List<Route> deciding() {
        return turns.stream().flatMap(turn -> turn.deciding().stream()).toList();
    }

    /** Waits until there are none, and says whether that happened in time. */
    public boolean awaitNone(Duration atMost) {
        long start = System.nanoTime();
        while (!turns.isEmpty() && System.nanoTime() - start < atMost.toNanos()) {
            LockSupport.parkNanos(POLL.toNanos());
        }
        return turns.isEmpty();
    }

    /** Cancels all their calls, background judges included. Each still ends with a receipt. */
    public void stopAll() {
        turns.forEach(RealTurn::cancel);
    }

    RealTurn<HostCall> add(RealTurn<HostCall> turn) {
        turns.add(turn);
        var unused = turn.finished().thenRun(() -> turns.remove(turn));
        return turn;
    }
}
