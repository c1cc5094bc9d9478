package dev.turnout.cli.internal;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;

/**
 * Keeps the heap near the size of what is live. Left alone, the serial collector lets garbage fill the largest heap that
 * it may have, a quarter of the machine, before it collects the old generation, and an idle process never shrinks.
 */
final class HeapTrimmer {
    /** Set by the launcher when it chose the collector. */
    private static final String PROPERTY = "turnout.trimHeap";

    private static final Duration INTERVAL = Duration.ofMillis(100);
    static final int IDLE_CHECKS = 100;

    /** A heap of this size is not worth a pause. */
    private static final long SMALL_HEAP = 176L << 20;

    private static final long SMALL_IDLE_HEAP = 100L << 20;

    /** Timers allocate less than this between two checks. */
    private static final long QUIET_BYTES = 1L << 20;

    private final LongSupplier committed;
    private final LongSupplier used;
    private final Runnable collect;
    private long limit = SMALL_HEAP;
    private long lastUsed;
    private long quietChecks;

    HeapTrimmer(LongSupplier committed, LongSupplier used, Runnable collect) {
        this.committed = committed;
        this.used = used;
        this.collect = collect;
    }

    static void startIfAsked() {
        if (Boolean.getBoolean(PROPERTY)) {
            Runtime runtime = Runtime.getRuntime();
            HeapTrimmer trimmer = new HeapTrimmer(
                    runtime::totalMemory, () -> runtime.totalMemory() - runtime.freeMemory(), System::gc);
            Thread.ofPlatform().name("heap-trimmer").daemon().start(() -> {
                while (true) {
                    LockSupport.parkNanos(INTERVAL.toNanos());
                    trimmer.check();
                }
            });
        }
    }

    /** Collects when the heap has grown by an eighth since the last time, and once when the process falls idle. */
    void check() {
        quietChecks = Math.abs(used.getAsLong() - lastUsed) < QUIET_BYTES ? quietChecks + 1 : 0;
        if (committed.getAsLong() > (quietChecks == IDLE_CHECKS ? SMALL_IDLE_HEAP : limit)) {
            collect.run();
            limit = Math.max(SMALL_HEAP, committed.getAsLong() / 8 * 9);
        }
        lastUsed = used.getAsLong();
    }
}
