package dev.turnout.engine.internal.call;

import dev.turnout.engine.internal.config.Dollars;
import dev.turnout.engine.internal.config.PricedTarget;
import dev.turnout.engine.internal.http.TransportError;
import dev.turnout.ledger.internal.Demand;
import dev.turnout.routing.CallException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Holds a caller to a limit. Every attempt of every call is reserved, then sent, then settled. May block. */
public interface SpendingLimit {
    SpendingLimit UNLIMITED = claim -> Reservation.NONE;

    /**
     * What an attempt asks for.
     *
     * @param basis a sentence that says what the least of the demand would pay for
     * @param cancelled completes when the call is given up, which ends any wait
     */
    record Claim(
            PricedTarget target,
            Demand demand,
            String basis,
            Supplier<String> session,
            CompletableFuture<Boolean> cancelled) {
        public Claim with(Demand other) {
            return new Claim(target, other, basis, session, cancelled);
        }

        /** Says why the claim does not fit an amount. */
        public String exceeds(BigDecimal left) {
            return "%s needs up to %s, and %s is left. %s"
                    .formatted(
                            target.model(),
                            Dollars.rounded(demand.least(), RoundingMode.UP),
                            Dollars.rounded(left, RoundingMode.DOWN),
                            basis);
        }
    }

    /** Money set aside for one attempt. */
    interface Reservation {
        Reservation NONE = new Reservation() {
            @Override
            public BigDecimal amount() {
                return BigDecimal.ZERO;
            }

            @Override
            public void shrink(BigDecimal amount) {}

            @Override
            public @Nullable String settle(BigDecimal cost, boolean estimate) {
                return null;
            }

            @Override
            public CallException refusal(String problem) {
                throw new IllegalStateException("a call without a limit has no cap to reach");
            }
        };

        /** What was granted, from the least of the demand to the most. */
        BigDecimal amount();

        /** Gives back what is held above this amount. It is called on an event loop, and must not block. */
        void shrink(BigDecimal amount);

        /** Takes the cost, or an estimate of it, and returns the receipt's {@code spend_source}, if any. */
        @Nullable
        String settle(BigDecimal cost, boolean estimate);

        /** The limit's error for a problem, which continues a sentence that begins with the limit's name. */
        CallException refusal(String problem);
    }

    /** Sets money aside, or refuses with a failure of kind {@code LIMIT}. */
    Reservation reserve(Claim claim) throws CallException;

    /** Who pays, as in "a key with an allowance". It is null if there is no limit, and then claims ask for nothing. */
    default @Nullable String payer() {
        return null;
    }

    /** Whether claims will ask for their session, which then has to be found before routing. */
    default boolean perSession() {
        return false;
    }

    /** Whether a demand would fit what is left, as far as is known. It reserves nothing. */
    default boolean affords(PricedTarget target, Demand demand) {
        return true;
    }

    /** The caller's gauges, for a response. */
    default Map<String, String> gaugeHeaders() {
        return Map.of();
    }

    /** The failure of a claim that was cancelled while it waited. */
    static CallException cancellation(Claim claim) {
        return new TransportError(TransportError.Cause.CANCELLED, false, "the call was cancelled")
                .of(claim.target().name());
    }
}
