package dev.turnout.ledger.internal;

import java.math.BigDecimal;
import java.util.concurrent.CompletableFuture;

/** A change to one reservation, waiting to be entered in the books. */
sealed interface Entry {
    String account();

    String reservation();

    /** Reserves an amount if it fits. The answer is the standing that decided it, from before the reservation. */
    record Reserve(
            String reservation, Meters meters, BigDecimal amount, boolean topTier, CompletableFuture<Standing> answer)
            implements Entry {
        @Override
        public String account() {
            return meters.account();
        }
    }

    /** Ends a reservation at its real cost. Entering it twice is harmless. */
    record Settle(String account, String reservation, BigDecimal cost) implements Entry {}

    /** Says that a reservation's process is alive. */
    record Renew(String account, String reservation) implements Entry {}

    /** Charges a reservation in full, if its lease has run out. */
    record Orphan(String account, String reservation) implements Entry {}
}
