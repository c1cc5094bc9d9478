package dev.turnout.cli.internal.common;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.logging.LogManager;

/** Lets a command that a signal has stopped say all that it has to say, and end with its own status. */
public final class ProcessExit {
    /** In case the command does not end. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private static final CompletableFuture<Integer> STATUS = new CompletableFuture<>();

    /** The JDK's own closes every log as soon as a signal arrives, while the command is still winding up. */
    public static final class LastingLogs extends LogManager {
        @Override
        public void reset() {
            // Its handler writes each message at once, so nothing is left to close.
        }
    }

    private ProcessExit() {}

    /** Call this before anything is logged. */
    public static void keepLogsOpen() {
        System.setProperty("java.util.logging.manager", LastingLogs.class.getName());
        // The handlers are made on first use, and no longer once the shutdown has begun.
        java.util.logging.Logger.getLogger("").getHandlers();
    }

    public static void exit(int status) {
        STATUS.complete(status);
        System.exit(status);
    }

    /** For a shutdown hook: waits until the command has ended, and returns its status. */
    public static int awaitStatus() {
        return STATUS.copy()
                .completeOnTimeout(1, PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }
}
