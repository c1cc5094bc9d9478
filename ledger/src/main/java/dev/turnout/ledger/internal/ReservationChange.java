package dev.turnout.ledger.internal;

import java.math.BigDecimal;
import java.util.concurrent.CompletableFuture;

/** A change to one reservation, waiting to be entered in the books. */
sealed interface ReservationChange {
    String account();

    String reservation();

    /** Reserves what can be granted of a demand. The answer is the standing that decided it, from before the reservation. */
    record Reserve(
            String reservation,
            AllowanceMeters meters,
            Demand demand,
            boolean topTier,
            CompletableFuture<KeyStatus> answer)
            implements ReservationChange {
        @Override
        public String account() {
            return meters.account();
        }
    }

    /** Gives back what a reservation holds above this amount. */
    record Shrink(String account, String reservation, BigDecimal amount) implements ReservationChange {}

    /** Ends a reservation at its cost, or at an estimate of that. Entering it twice is harmless. */
    record Settle(String account, String reservation, BigDecimal cost, boolean estimate) implements ReservationChange {}

    /** Says that a reservation's process is alive. */
    record Renew(String account, String reservation) implements ReservationChange {}

    /** Charges a reservation in full, if its lease has run out. */
    record Orphan(String account, String reservation) implements ReservationChange {}
}
