package dev.turnout.gateway.internal.monitoring;

import java.time.Duration;

/** Durations as fractional milliseconds. */
public final class Millis {
    private Millis() {}

    public static double of(Duration duration) {
        return duration.toNanos() / 1e6;
    }
}
