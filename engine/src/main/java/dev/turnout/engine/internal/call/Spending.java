package dev.turnout.engine.internal.call;

import dev.turnout.engine.internal.config.PricedTarget;
import dev.turnout.routing.CallException;
import dev.turnout.wire.internal.request.UpstreamRequest;
import java.math.BigDecimal;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Holds a caller to an allowance. Every attempt of every call is reserved, then sent, then settled. May block. */
public interface Spending {
    Spending UNLIMITED = claim -> cost -> null;

    /** The most that an attempt can use. */
    @SuppressWarnings("ArrayRecordComponent") // Bodies are large, and never copied or compared.
    record Claim(
            PricedTarget target,
            byte[] body,
            long promptTokens,
            @Nullable Integer outputTokens,
            String serviceTier,
            Supplier<String> session) {
        public static Claim of(PricedTarget target, UpstreamRequest request, Supplier<String> session) {
            return new Claim(
                    target,
                    request.body(),
                    request.promptCeiling(),
                    request.outputLimit(),
                    request.serviceTier(),
                    session);
        }
    }

    /** Money set aside for one attempt. */
    interface Reservation {
        /** Takes the real cost, or null if that is unknown, and returns the receipt's {@code spend_source}, if any. */
        @Nullable
        String settle(@Nullable BigDecimal cost);
    }

    /** Sets the worst case aside, or refuses with a failure of kind {@code LIMIT}. */
    Reservation reserve(Claim claim) throws CallException;

    /** The output limit to write into a request that has none, where a worst case is needed. */
    default @Nullable Integer outputLimit(PricedTarget target) {
        return null;
    }

    /** Whether claims will ask for their session, which then has to be found before routing. */
    default boolean perSession() {
        return false;
    }

    /** Whether a claim would fit what is left, as far as is known. It reserves nothing. */
    default boolean affords(Claim claim) {
        return true;
    }

    /** The caller's gauges, for a response. */
    default Map<String, String> gaugeHeaders() {
        return Map.of();
    }
}
