package dev.turnout.gateway.internal;

import dev.turnout.gateway.internal.turn.ClientTimeouts;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How the gateway listens.
 *
 * @param port 0 for any free one
 * @param drain how long a shutdown waits for running turns
 */
public record ServerOptions(
        String host,
        int port,
        int backlog,
        @Nullable Tls tls,
        boolean allowUnauthenticated,
        Duration drain,
        ClientTimeouts timeouts) {

    /** PEM files. */
    public record Tls(Path certificate, Path key) {}

    /** A free port on loopback. */
    public static ServerOptions local(ClientTimeouts timeouts) {
        return new ServerOptions("127.0.0.1", 0, 65535, null, false, Duration.ofSeconds(5), timeouts);
    }
}
