package dev.turnout.delegation.internal.child;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells a child that is stuck from one that is slow. Only silence counts, never the total time. */
final class Watchdog {
    private static final Duration GRACE = Duration.ofMinutes(2);

    enum Phase {
        IDLE(450),
        IN_TOOL(1200),
        /** On a model, whose calls have their own timeouts, or on children, which have their own pulses. */
        WAITING(0);

        private final int mostSeconds;

        Phase(int mostSeconds) {
            this.mostSeconds = mostSeconds;
        }
    }

    enum Finding {
        WELL,
        NEARLY_OUT,
        OUT,
        FROZEN
    }

    /** The limit that was passed, when, and by how long a silence. */
    record Lapse(Duration limit, Instant time, Duration silence) {}

    private final @Nullable Duration configured;
    private Phase phase = Phase.IDLE;
    private Instant lastEvent;
    private boolean warned;
    private @Nullable Instant stopped;
    private @Nullable Lapse lapse;

    Watchdog(@Nullable Duration configured, Instant now) {
        this.configured = configured;
        this.lastEvent = now;
    }

    synchronized void beat(Phase next, Instant now) {
        phase = next;
        lastEvent = now;
        warned = false;
    }

    synchronized void stopped(Instant now) {
        stopped = stopped == null ? now : stopped;
    }

    synchronized Optional<Lapse> lapse() {
        return Optional.ofNullable(lapse);
    }

    synchronized Duration limit() {
        Duration always = Duration.ofSeconds(phase.mostSeconds);
        return configured != null && configured.compareTo(always) < 0 ? configured : always;
    }

    synchronized Finding take(Instant now) {
        if (stopped != null) {
            return now.isBefore(stopped.plus(GRACE)) ? Finding.WELL : Finding.FROZEN;
        }
        Duration silence = Duration.between(lastEvent, now);
        if (phase == Phase.WAITING || silence.multipliedBy(5).compareTo(limit().multipliedBy(4)) < 0) {
            return Finding.WELL;
        }
        if (silence.compareTo(limit()) >= 0) {
            lapse = new Lapse(limit(), now, silence);
            return Finding.OUT;
        }
        Finding finding = warned ? Finding.WELL : Finding.NEARLY_OUT;
        warned = true;
        return finding;
    }
}
