package dev.turnout.cli.internal.serve;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** SIGTERM or Ctrl-C. The JVM's exit waits until this is closed, and is then a clean one. */
final class StopSignal implements AutoCloseable {
    private static final long LOOK_MILLIS = 250;

    private final CountDownLatch asked = new CountDownLatch(1);
    private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
    private final Thread hook = new Thread(() -> {
        asked.countDown();
        closed.join();
        Runtime.getRuntime().halt(0);
    });

    StopSignal() {
        Runtime.getRuntime().addShutdownHook(hook);
    }

    /** Waits a moment, and says whether it is time to stop. An interrupt counts as the signal. */
    boolean await() {
        try {
            return asked.await(LOOK_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            return true;
        }
    }

    @Override
    public void close() {
        if (asked.getCount() > 0) {
            Runtime.getRuntime().removeShutdownHook(hook);
        }
        closed.complete(true);
    }
}
