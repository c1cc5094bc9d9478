package dev.turnout.engine.internal.call;

import dev.turnout.engine.internal.config.PricedTarget;
import dev.turnout.routing.CallException;
import java.math.BigDecimal;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Holds a caller to an allowance. Every attempt of every call is reserved, then sent, then settled. May block. */
public interface Spending {
    Spending UNLIMITED = claim -> cost -> null;

    /** The most that an attempt can use. */
    record Claim(
            PricedTarget target,
            long promptTokens,
            @Nullable Integer outputTokens,
            String serviceTier,
            Supplier<String> session) {}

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
}
