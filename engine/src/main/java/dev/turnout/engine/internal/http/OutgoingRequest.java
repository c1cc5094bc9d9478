package dev.turnout.engine.internal.http;

import dev.turnout.engine.internal.config.ConnectionSettings;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One HTTP request. Redirects are never followed, since they would carry its key elsewhere.
 *
 * @param deadline the limit for all of it, if any
 * @param idleTimeout the longest silence
 */
@SuppressWarnings("ArrayRecordComponent") // Bodies are large, and never copied or compared.
public record OutgoingRequest(
        String method,
        URI address,
        ConnectionSettings connection,
        Map<String, String> headers,
        byte[] body,
        @Nullable Duration deadline,
        Duration idleTimeout) {

    @Override
    public String toString() {
        return method + " " + address.getRawAuthority();
    }
}
