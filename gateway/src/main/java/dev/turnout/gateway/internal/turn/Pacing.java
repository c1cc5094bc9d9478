package dev.turnout.gateway.internal.turn;

import java.time.Duration;

/**
 * The timing of a client's stream.
 *
 * @param commitAfter how long the headers are held for the first output, so that a failure can still be an HTTP error
 * @param keepAlive the longest silence once they are sent
 * @param stall how long a client may read nothing before it is taken to have left
 */
public record Pacing(Duration commitAfter, Duration keepAlive, Duration stall) {
    public static final Pacing DEFAULT =
            new Pacing(Duration.ofSeconds(120), Duration.ofSeconds(15), Duration.ofMinutes(5));
}
