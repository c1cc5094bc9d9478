package dev.turnout.engine.internal.http;

import dev.turnout.routing.CallException;
import dev.turnout.routing.CallException.Kind;

/**
 * Why a response did not arrive whole.
 *
 * @param sent whether the provider may have received the request, and so may bill it
 */
public record TransportError(Cause cause, boolean sent, String detail) {
    /** What happened. */
    public enum Cause {
        CONNECTION,
        SILENCE,
        DEADLINE,
        TOO_LARGE,
        /** This process had no memory to spare for the response. */
        OVERLOADED,
        CANCELLED
    }

    /** The failure of a call to the named target. */
    public CallException of(String target) {
        String message = target + ": " + detail;
        return switch (cause) {
            case CONNECTION -> new CallException(Kind.TRANSPORT, 502, "upstream_error", message);
            case SILENCE -> new CallException(Kind.TRANSPORT, 504, "upstream_timeout", message);
            case DEADLINE -> new CallException(Kind.TIMEOUT, 504, "upstream_timeout", message);
            case TOO_LARGE -> new CallException(Kind.BAD_REPLY, 502, "upstream_response_too_large", message);
            // Another target's reply would need the same memory, so this does not fall back.
            case OVERLOADED ->
                new CallException(Kind.REJECTED, 503, MemoryBudget.ERROR_CODE, message, MemoryBudget.RETRY_AFTER);
            case CANCELLED -> new CallException(Kind.CANCELLED, 499, "cancelled", message);
        };
    }
}
