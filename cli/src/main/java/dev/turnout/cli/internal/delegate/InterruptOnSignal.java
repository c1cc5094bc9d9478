package dev.turnout.cli.internal.delegate;

import dev.turnout.cli.internal.common.ProcessExit;
import java.util.concurrent.CompletableFuture;

/** Turns Ctrl-C or SIGTERM into an interrupt of the thread that made this. The process exits once this is closed. */
public final class InterruptOnSignal implements AutoCloseable {
    private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
    private final Thread hook;

    public InterruptOnSignal() {
        Thread worker = Thread.currentThread();
        hook = new Thread(() -> {
            worker.interrupt();
            closed.join();
            ProcessExit.awaitStatus();
        });
        Runtime.getRuntime().addShutdownHook(hook);
    }

    @Override
    public void close() {
        closed.complete(true);
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException exiting) {
            // The hook has run, and the exit status will be the signal's.
        }
    }
}
