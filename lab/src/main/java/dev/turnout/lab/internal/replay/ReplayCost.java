package dev.turnout.lab.internal.replay;

import dev.turnout.routing.Price;
import dev.turnout.wire.Usage;
import java.math.BigDecimal;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Dollars, or null where they are unknown, and whether any part of them was worked out rather than recorded. */
record ReplayCost(@Nullable BigDecimal usd, boolean estimated) {
    static final ReplayCost ZERO = new ReplayCost(BigDecimal.ZERO, false);
    static final ReplayCost UNKNOWN = new ReplayCost(null, false);

    static ReplayCost recorded(@Nullable BigDecimal usd) {
        return new ReplayCost(usd, false);
    }

    static ReplayCost estimate(@Nullable Price price, Usage usage) {
        return price == null ? UNKNOWN : new ReplayCost(price.cost(usage), true);
    }

    static ReplayCost sum(Stream<ReplayCost> costs) {
        return costs.reduce(ZERO, ReplayCost::plus);
    }

    ReplayCost plus(ReplayCost other) {
        return usd == null || other.usd == null
                ? UNKNOWN
                : new ReplayCost(usd.add(other.usd), estimated || other.estimated);
    }

    ReplayCost times(BigDecimal factor) {
        return usd == null ? UNKNOWN : new ReplayCost(usd.multiply(factor), estimated);
    }

    ReplayCost asEstimate() {
        return usd == null ? UNKNOWN : new ReplayCost(usd, true);
    }

    /** For statistics alone. NaN where it is unknown. */
    double approximately() {
        return usd == null ? Double.NaN : usd.doubleValue();
    }
}
