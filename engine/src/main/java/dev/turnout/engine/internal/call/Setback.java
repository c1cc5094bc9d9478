package dev.turnout.engine.internal.call;

import dev.turnout.engine.internal.config.ModelTarget;
import dev.turnout.engine.internal.config.Secrets;
import dev.turnout.engine.internal.http.Breakage;
import dev.turnout.engine.internal.plan.PlanRefusal;
import dev.turnout.routing.CallException;
import dev.turnout.routing.CallException.Kind;
import dev.turnout.wire.internal.reply.ProviderError;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A failed attempt: what to tell the caller if it is the last, and what could help.
 *
 * @param retryAfter the wait that the provider asked for
 */
record Setback(
        CallException failure, Remedy remedy, @Nullable Duration retryAfter) {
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
        DROP_SEALS,
        NONE
    }

    static Setback of(Breakage breakage, ModelTarget target, Secrets secrets) {
        Remedy remedy = switch (breakage.cause()) {
            case CONNECTION -> Remedy.RETRY;
            case SILENCE -> Remedy.COOL_DOWN;
            case DEADLINE, TOO_LARGE, OVERLOADED, CANCELLED -> Remedy.NONE;
        };
        Breakage safe = new Breakage(breakage.cause(), breakage.sent(), secrets.redact(breakage.detail()));
        return new Setback(safe.of(describe(target)), remedy, null);
    }

    static Setback unreadable(ModelTarget target, String problem) {
        String message = describe(target) + ": " + problem;
        return new Setback(new CallException(Kind.BAD_REPLY, 502, "upstream_error", message), Remedy.NONE, null);
    }

    static Setback of(
            ProviderError error, Map<String, String> headers, ModelTarget target, Secrets secrets, Instant now) {
        Kind kind = switch (error.kind()) {
            case OVERFLOW -> Kind.OVERFLOW;
            case PLAN_LIMIT -> Kind.LIMIT;
            case RATE_LIMIT -> target.client().patience().fallbackOnRateLimit() ? Kind.UNAVAILABLE : Kind.REJECTED;
            case OUT_OF_CREDIT, FORBIDDEN, SERVER -> Kind.UNAVAILABLE;
            case BAD_SEAL, UNAUTHORIZED, NOT_FOUND, REJECTED -> Kind.REJECTED;
        };
        Remedy remedy = switch (error.kind()) {
            case SERVER -> Remedy.RETRY;
            case RATE_LIMIT -> Remedy.THROTTLED;
            case OUT_OF_CREDIT -> Remedy.KEY_EMPTY;
            case PLAN_LIMIT -> Remedy.KEY_CAPPED;
            case UNAUTHORIZED -> Remedy.KEY_REFUSED;
            case BAD_SEAL -> Remedy.DROP_SEALS;
            case OVERFLOW, FORBIDDEN, NOT_FOUND, REJECTED -> Remedy.NONE;
        };
        Duration wait = RetryAfter.read(headers, now);
        Map<String, String> passed = new HashMap<>(Headers.relayed(headers, secrets));
        if (wait != null) {
            passed.putAll(RetryAfter.header(wait));
        }
        if (wait == null && remedy == Remedy.KEY_CAPPED) {
            wait = PlanRefusal.untilReset(headers, now).orElse(null);
        }
        String code = secrets.redact(error.code());
        return new Setback(
                new CallException(kind, error.status(), code, secrets.redact(error.message()), passed), remedy, wait);
    }

    static Setback empty(ModelTarget target) {
        String message = describe(target) + " gave an empty reply";
        return new Setback(
                new CallException(Kind.BAD_REPLY, 502, ProviderCall.EMPTY_REPLY, message), Remedy.ASK_AGAIN, null);
    }

    /** This setback where nobody is there to mend a key or a model's name, so that another target should answer. */
    Setback unattended() {
        if (failure.kind() != Kind.REJECTED || (failure.status() != 401 && failure.status() != 404)) {
            return this;
        }
        CallException down = new CallException(
                Kind.UNAVAILABLE, failure.status(), failure.code(), failure.getMessage(), failure.headers());
        return new Setback(down, remedy, retryAfter);
    }

    static String describe(ModelTarget target) {
        return "target " + target.name() + " (" + target.model() + " at " + target.vendor() + ")";
    }
}
