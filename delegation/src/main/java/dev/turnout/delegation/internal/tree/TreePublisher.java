package dev.turnout.delegation.internal.tree;

import dev.turnout.delegation.internal.child.Child;
import dev.turnout.delegation.internal.host.AgentRuntime;
import dev.turnout.delegation.progress.Subagent;
import dev.turnout.ledger.internal.Delegations;
import dev.turnout.routing.internal.store.StoreException;
import dev.turnout.wire.internal.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** A root's side of the ledger. While the store is down, children work on, and what changed is written later. */
final class TreePublisher {
    private static final Duration HEARTBEAT = Delegations.LEASE.dividedBy(6);

    private final AgentRuntime host;
    private final Delegations store;
    private final Delegations.Root root;
    private final ReentrantLock writing = new ReentrantLock();
    private final Set<Child> watched = ConcurrentHashMap.newKeySet();
    private final Set<ResultGroup> changedUnits = ConcurrentHashMap.newKeySet();
    private final Map<Child, Subagent> published = new HashMap<>();
    private @Nullable Instant renewed;
    private boolean closed;
    private volatile boolean failing;

    TreePublisher(AgentRuntime host, Delegations.Root root) {
        this.host = host;
        this.store = host.engine().ledger().delegations();
        this.root = root;
    }

    void watch(List<Child> children) {
        watched.addAll(children);
    }

    void changed(ResultGroup unit) {
        changedUnits.add(unit);
    }

    /** Writes what has changed, and renews the lease when that is due. */
    void flush() {
        exclusively(this::write);
    }

    void delivered(String unitId) {
        exclusively(() -> {
            changedUnits.removeIf(unit -> unit.id().equals(unitId));
            store.delivered(unitId);
        });
    }

    List<Delegations.Wish> wishes() {
        List<Delegations.Wish> wishes = new ArrayList<>();
        exclusively(() -> wishes.addAll(store.takeRequests(root)));
        return wishes;
    }

    List<Delegations.Completion> leftBehind() {
        return store.leftFor(root);
    }

    void close() {
        exclusively(() -> {
            closed = true;
            write();
        });
    }

    private void write() {
        Map<Child, Subagent> changed = new HashMap<>();
        for (Child child : watched) {
            Subagent state = child.snapshot();
            if (!state.equals(published.get(child))) {
                changed.put(child, state);
            }
        }
        List<ResultGroup> units = List.copyOf(changedUnits);
        boolean due = renewed != null && (closed || host.now().isAfter(renewed.plus(HEARTBEAT)));
        if (changed.isEmpty() && units.isEmpty() && !due) {
            return;
        }
        units.forEach(changedUnits::remove);
        try {
            store.publish(
                    root,
                    closed,
                    changed.values().stream().map(TreePublisher::row).toList(),
                    units.stream()
                            .map(unit -> new Delegations.Completion(unit.id(), unit.json()))
                            .toList());
        } catch (StoreException e) {
            changedUnits.addAll(units);
            throw e;
        }
        failing = false;
        renewed = host.now();
        published.putAll(changed);
        changed.forEach((child, state) -> {
            if (!state.running()) {
                watched.remove(child);
                published.remove(child);
            }
        });
    }

    private static Delegations.Child row(Subagent state) {
        return new Delegations.Child(
                state.receiptId(),
                state.treeId(),
                state.started(),
                state.running(),
                Json.MAPPER.writeValueAsString(state));
    }

    private void exclusively(Runnable work) {
        writing.lock();
        try {
            work.run();
        } catch (StoreException e) {
            if (!failing) {
                failing = true;
                host.setup()
                        .warnings()
                        .accept("other processes cannot see or stop these children for now. " + e.getMessage());
            }
        } finally {
            writing.unlock();
        }
    }
}
