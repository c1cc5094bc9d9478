package dev.turnout.delegation.internal.agent;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Stops an agent, once and for good, wherever it is waiting. Any thread may pull it. */
public final class CancellationToken {
    /** Once this is closed, its action has either run to its end or never will. */
    public interface Hook extends AutoCloseable {
        @Override
        void close();
    }

    private final List<Runnable> actions = new ArrayList<>();
    private boolean cancelled;

    public synchronized void cancel() {
        cancelled = true;
        List<Runnable> due = List.copyOf(actions);
        actions.clear();
        due.forEach(Runnable::run);
    }

    public synchronized boolean cancelled() {
        return cancelled;
    }

    /** Has an action, which must not block, run on the pull; at once if that is past. */
    public synchronized Hook onCancel(Runnable action) {
        if (cancelled) {
            action.run();
        } else {
            actions.add(action);
        }
        return () -> remove(action);
    }

    /** Runs work that gives up when its thread is interrupted. Empty if it did. */
    public <T> Optional<T> interrupting(Interruptible<T> work) {
        Hook hook = onCancel(Thread.currentThread()::interrupt);
        try (hook) {
            return cancelled() ? Optional.empty() : Optional.of(work.run());
        } catch (InterruptedException e) {
            cancel();
            return Optional.empty();
        } finally {
            // A flag that stayed set would close the next socket that this thread uses, such as the ledger's.
            if (Thread.interrupted()) {
                cancel();
            }
        }
    }

    public interface Interruptible<T> {
        T run() throws InterruptedException;
    }

    private synchronized void remove(Runnable action) {
        actions.remove(action);
    }
}
