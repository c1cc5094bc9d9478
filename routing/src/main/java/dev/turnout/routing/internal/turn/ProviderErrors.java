package dev.turnout.routing.internal.turn;

import dev.turnout.routing.CallException;
import dev.turnout.wire.internal.error.ProviderError;

/** What a provider's error means for a turn, however the provider was called. */
public final class ProviderErrors {
    private ProviderErrors() {}

    public static CallException.Kind kindOf(ProviderError error) {
        return switch (error.kind()) {
            case OVERFLOW -> CallException.Kind.OVERFLOW;
            case PLAN_LIMIT -> CallException.Kind.LIMIT;
            case RATE_LIMIT, OUT_OF_CREDIT, FORBIDDEN, SERVER -> CallException.Kind.UNAVAILABLE;
            case BAD_SIGNATURE, UNAUTHORIZED, NOT_FOUND, REJECTED -> CallException.Kind.REJECTED;
        };
    }
}
