package dev.turnout.engine.internal.call;

import dev.turnout.engine.internal.config.ModelTarget;
import dev.turnout.engine.internal.config.Secrets;
import dev.turnout.engine.internal.http.TransportError;
import dev.turnout.engine.internal.plan.PlanRefusal;
import dev.turnout.routing.CallException;
import dev.turnout.routing.CallException.Kind;
import dev.turnout.routing.internal.turn.ProviderErrors;
import dev.turnout.wire.internal.error.ProviderError;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A failed attempt: what to tell the caller if it is the last, and what could help.
 *
 * @param retryAfter the wait that the provider asked for
 */
record AttemptFailure(
        CallException failure,
        Remedy remedy,
        @Nullable Duration retryAfter,
        @Nullable ProviderError reported) {
    AttemptFailure(CallException failure, Remedy remedy, @Nullable Duration retryAfter) {
        this(failure, remedy, retryAfter, null);
    }

    enum Remedy {
        /** The provider is unwell, and may be better in a moment. */
        RETRY,
        /** The provider is unwell, and asking again would take as long. */
        COOL_DOWN,
        /** This one reply was of no use, which says nothing about other calls. */
        ASK_AGAIN,
        THROTTLED,
        KEY_EMPTY,
        KEY_CAPPED,
        KEY_REFUSED,
        NONE
    }

    static AttemptFailure of(TransportError transportError, ModelTarget target, Secrets secrets) {
        Remedy remedy = switch (transportError.cause()) {
            case CONNECTION -> Remedy.RETRY;
            case SILENCE -> Remedy.COOL_DOWN;
            case DEADLINE, TOO_LARGE, OVERLOADED, CANCELLED -> Remedy.NONE;
        };
        TransportError safe = new TransportError(
                transportError.cause(), transportError.sent(), secrets.redact(transportError.detail()));
        return new AttemptFailure(safe.of(describe(target)), remedy, null);
    }

    static AttemptFailure unreadable(ModelTarget target, String problem) {
        String message = describe(target) + ": " + problem;
        return new AttemptFailure(new CallException(Kind.BAD_REPLY, 502, "upstream_error", message), Remedy.NONE, null);
    }

    static AttemptFailure of(
            ProviderError reported, Map<String, String> headers, ModelTarget target, Secrets secrets, Instant now) {
        ProviderError error = PlanRefusal.explain(reported, headers, target, now);
        boolean staysPut = error.kind() == ProviderError.Kind.RATE_LIMIT
                && !target.client().timeouts().fallbackOnRateLimit();
        Kind kind = staysPut ? Kind.REJECTED : ProviderErrors.kindOf(error);
        Remedy remedy = switch (error.kind()) {
            case SERVER -> Remedy.RETRY;
            case RATE_LIMIT -> Remedy.THROTTLED;
            case OUT_OF_CREDIT -> Remedy.KEY_EMPTY;
            case PLAN_LIMIT -> Remedy.KEY_CAPPED;
            case UNAUTHORIZED -> Remedy.KEY_REFUSED;
            case BAD_SIGNATURE, OVERFLOW, FORBIDDEN, NOT_FOUND, REJECTED -> Remedy.NONE;
        };
        Duration wait = Optional.ofNullable(RetryAfter.read(headers, now))
                .or(error::retryAfter)
                .orElse(null);
        Map<String, String> passed = new HashMap<>(ProxyHeaders.relayed(headers, secrets));
        if (wait != null) {
            passed.putAll(RetryAfter.header(wait));
        }
        if (wait == null && remedy == Remedy.KEY_CAPPED) {
            wait = PlanRefusal.untilReset(headers, now).orElse(null);
        }
        String code = secrets.redact(error.code());
        return new AttemptFailure(
                new CallException(kind, error.status(), code, secrets.redact(error.message()), passed),
                remedy,
                wait,
                error);
    }

    static AttemptFailure empty(ModelTarget target) {
        String message = describe(target) + " gave an empty reply";
        return new AttemptFailure(
                new CallException(Kind.BAD_REPLY, 502, ProviderCall.EMPTY_REPLY, message), Remedy.ASK_AGAIN, null);
    }

    /** This setback where nobody is there to mend a key or a model's name, so that another target should answer. */
    AttemptFailure unattended() {
        if (failure.kind() != Kind.REJECTED || (failure.status() != 401 && failure.status() != 404)) {
            return this;
        }
        CallException down = new CallException(
                Kind.UNAVAILABLE, failure.status(), failure.code(), failure.getMessage(), failure.headers());
        return new AttemptFailure(down, remedy, retryAfter, reported);
    }

    static String describe(ModelTarget target) {
        return "target " + target.name() + " (" + target.model() + " at " + target.vendor() + ")";
    }
}
