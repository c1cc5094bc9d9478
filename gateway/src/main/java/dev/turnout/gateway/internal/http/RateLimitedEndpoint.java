package dev.turnout.gateway.internal.http;

import dev.turnout.ledger.internal.Key;
import dev.turnout.ledger.internal.RateLimiter;
import dev.turnout.wire.internal.error.ClientError;
import java.util.Map;

/** An endpoint that calls models, behind its callers' {@code requests_per_minute} and {@code max_concurrent}. */
public record RateLimitedEndpoint(RateLimiter limiter, Endpoint endpoint) implements Endpoint {
    @Override
    public void handle(HttpExchange exchange, Caller caller) throws ApiException {
        if (!(caller instanceof KeyCaller holder)) {
            endpoint.handle(exchange, caller);
            return;
        }
        Key key = holder.key();
        switch (limiter.acquire(key)) {
            case RateLimiter.Permit permit -> {
                try (permit) {
                    endpoint.handle(exchange, caller);
                }
            }
            case RateLimiter.TooFrequent(var retryAfter) -> {
                long seconds = Math.ceilDiv(retryAfter.toMillis(), 1000);
                throw tooMany(
                        "requests_per_minute_exceeded",
                        "The key %s has reached its requests_per_minute of %d. Try again in %d s."
                                .formatted(key.name(), key.requestsPerMinute(), seconds),
                        seconds);
            }
            case RateLimiter.TooManyAtOnce() ->
                throw tooMany(
                        "max_concurrent_exceeded",
                        "The key %s has reached its max_concurrent of %d. Try again when one of its requests has ended."
                                .formatted(key.name(), key.maxConcurrent()),
                        1);
        }
    }

    private static ApiException tooMany(String code, String message, long retryAfterSeconds) {
        return new ApiException(
                new ClientError(429, "rate_limit_error", code, message),
                Map.of("retry-after", Long.toString(retryAfterSeconds)));
    }
}
