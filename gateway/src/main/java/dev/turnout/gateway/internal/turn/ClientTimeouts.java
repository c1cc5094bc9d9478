package dev.turnout.gateway.internal.turn;

import java.time.Duration;

/**
 * The timing of a client's connection.
 *
 * @param commitAfter how long the headers are held for the first output, so that a failure can still be an HTTP error
 * @param keepAlive the longest silence once they are sent
 * @param stall how long a client may read nothing before it is taken to have left
 * @param idle how long a connection may be open with no request, or with only part of its headers
 */
public record ClientTimeouts(Duration commitAfter, Duration keepAlive, Duration stall, Duration idle) {
    /** Connections may idle for longer than the 60 s of most load balancers, so that those close them first. */
    public static final ClientTimeouts DEFAULT = new ClientTimeouts(
            Duration.ofSeconds(120), Duration.ofSeconds(15), Duration.ofMinutes(5), Duration.ofSeconds(75));
}
