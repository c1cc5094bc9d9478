package dev.turnout.engine.internal;

import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Whether the routes in force are those of the routes file, or older ones because the file was rejected. */
public final class ReloadStatus {
    private final InstantSource clock;
    private final AtomicLong rejections = new AtomicLong();
    private volatile @Nullable Instant rejectedAt;

    ReloadStatus(InstantSource clock) {
        this.clock = clock;
    }

    public void recordRejection() {
        rejections.incrementAndGet();
        rejectedAt = clock.instant().truncatedTo(ChronoUnit.SECONDS);
    }

    void recordSuccess() {
        rejectedAt = null;
    }

    /** When the latest reload was rejected. Empty if it succeeded, or there has been none. */
    public Optional<Instant> rejectedAt() {
        return Optional.ofNullable(rejectedAt);
    }

    public long rejections() {
        return rejections.get();
    }
}
