package dev.turnout.engine.internal;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Work that must finish even when its thread is being stopped. The caller's interrupt stays pending. */
public final class Uninterrupted {
    private Uninterrupted() {}

    public interface Work {
        void run() throws IOException, InterruptedException;
    }

    public static void run(Work work) {
        try {
            CompletableFuture.runAsync(() -> unchecked(work), Thread::startVirtualThread)
                    .join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    private static void unchecked(Work work) {
        try {
            work.run();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw new IllegalStateException("nothing else knows this thread", e);
        }
    }
}
