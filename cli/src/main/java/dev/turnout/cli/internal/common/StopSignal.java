package dev.turnout.cli.internal.common;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** SIGTERM or Ctrl-C. The JVM's exit waits until this is closed, and then has the command's status. */
public final class StopSignal implements AutoCloseable {
    private static final long LOOK_MILLIS = 250;

    private final CountDownLatch asked = new CountDownLatch(1);
    private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
    private final Thread hook = new Thread(() -> {
        asked.countDown();
        closed.join();
        Runtime.getRuntime().halt(ProcessExit.awaitStatus());
    });

    public StopSignal() {
        Runtime.getRuntime().addShutdownHook(hook);
    }

    /** Waits a moment, and says whether it is time to stop. An interrupt counts as the signal. */
    public boolean await() {
        try {
            return asked.await(LOOK_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            return true;
        }
    }

    /** Waits for the signal, or until there is another reason to stop. */
    public void awaitUnless(BooleanSupplier over) {
        boolean stop = over.getAsBoolean();
        while (!stop) {
            stop = await() || over.getAsBoolean();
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
