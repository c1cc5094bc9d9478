package dev.turnout.ledger.internal;

import java.math.BigDecimal;
import java.util.Optional;

/**
 * What a call asks to reserve, in dollars.
 *
 * @param least with less, it is refused
 * @param enough it waits for calls in flight until this much is free, or all that is left
 * @param most with this much it runs without a cap
 * @param waits false if it takes whatever is free, down to the least
 */
public record Demand(BigDecimal least, BigDecimal enough, BigDecimal most, boolean waits) {
    public static final Demand NOTHING = exactly(BigDecimal.ZERO);

    public static Demand exactly(BigDecimal amount) {
        return new Demand(amount, amount, amount, true);
    }

    public Demand withoutWaiting() {
        return new Demand(least, enough, most, false);
    }

    /** The same, once another limit has granted this amount. */
    public Demand within(BigDecimal amount) {
        return new Demand(least, enough.min(amount), most.min(amount), waits);
    }

    public boolean fits(BigDecimal left) {
        return least.compareTo(left) <= 0;
    }

    /** The amount to reserve of what is left, of which part is free. It is empty if the call cannot go ahead now. */
    public Optional<BigDecimal> grant(BigDecimal left, BigDecimal free) {
        BigDecimal amount = most.compareTo(free) <= 0 ? most : enough.min(waits ? left : free);
        return fits(amount) && amount.compareTo(free) <= 0 ? Optional.of(amount) : Optional.empty();
    }
}
