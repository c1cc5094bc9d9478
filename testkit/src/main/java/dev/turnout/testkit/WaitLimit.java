package dev.turnout.testkit;

import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;

/** Bounds every wait, so that a broken test fails with a message instead of hanging. */
final class WaitLimit {
    private static final Duration LIMIT = Duration.ofSeconds(30);

    private WaitLimit() {}

    static <T> T await(Future<T> future, String what) {
        try {
            return future.get(LIMIT.toSeconds(), TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            throw interrupted(what, e);
        } catch (TimeoutException e) {
            throw new AssertionError(timedOut(what), e);
        } catch (ExecutionException e) {
            throw new IllegalStateException("Failed while waiting for " + what + ": " + e.getCause(), e);
        }
    }

    /** The caller holds {@code monitor}, which is notified whenever the condition may have changed. */
    static void await(Object monitor, BooleanSupplier condition, String what) {
        long deadline = System.nanoTime() + LIMIT.toNanos();
        while (!condition.getAsBoolean()) {
            long left = deadline - System.nanoTime();
            if (left <= 0) {
                throw new AssertionError(timedOut(what));
            }
            try {
                TimeUnit.NANOSECONDS.timedWait(monitor, left);
            } catch (InterruptedException e) {
                throw interrupted(what, e);
            }
        }
    }

    private static String timedOut(String what) {
        return "Waited " + LIMIT.toSeconds() + " s for " + what;
    }

    private static IllegalStateException interrupted(String what, InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new IllegalStateException("Interrupted while waiting for " + what, cause);
    }
}
