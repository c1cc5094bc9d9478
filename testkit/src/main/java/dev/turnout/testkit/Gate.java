package dev.turnout.testkit;

import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Holds replies until a test opens it. One gate may hold many; one that is never opened stalls them for good. */
public final class Gate {
    private final CompletableFuture<Boolean> reached = new CompletableFuture<>();
    private final Set<Runnable> waiting = ConcurrentHashMap.newKeySet();
    private volatile boolean open;

    /** Lets through every reply that waits here, and all later ones. */
    public void open() {
        open = true;
        waiting.forEach(this::release);
    }

    /** Blocks until a reply has reached this gate. */
    public void awaitArrival() {
        WaitLimit.await(reached, "a reply to reach the gate");
    }

    void enter(Runnable resume) {
        waiting.add(resume);
        reached.complete(true);
        if (open) {
            release(resume);
        }
    }

    void leave(Runnable resume) {
        waiting.remove(resume);
    }

    private void release(Runnable resume) {
        if (waiting.remove(resume)) {
            resume.run();
        }
    }
}
