package dev.turnout.lab.internal.replay;

import dev.turnout.routing.Price;
import dev.turnout.wire.Usage;
import java.math.BigDecimal;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Dollars, or null where they are unknown, and whether any part of them was worked out rather than recorded. */
record Cost(@Nullable BigDecimal usd, boolean estimated) {
    static final Cost ZERO = new Cost(BigDecimal.ZERO, false);
    static final Cost UNKNOWN = new Cost(null, false);

    static Cost recorded(@Nullable BigDecimal usd) {
        return new Cost(usd, false);
    }

    static Cost estimate(@Nullable Price price, Usage usage) {
        return price == null ? UNKNOWN : new Cost(price.cost(usage), true);
    }

    static Cost sum(Stream<Cost> costs) {
        return costs.reduce(ZERO, Cost::plus);
    }

    Cost plus(Cost other) {
        return usd == null || other.usd == null ? UNKNOWN : new Cost(usd.add(other.usd), estimated || other.estimated);
    }

    Cost times(BigDecimal factor) {
        return usd == null ? UNKNOWN : new Cost(usd.multiply(factor), estimated);
    }

    Cost asEstimate() {
        return usd == null ? UNKNOWN : new Cost(usd, true);
    }

    /** For statistics alone. NaN where it is unknown. */
    double approximately() {
        return usd == null ? Double.NaN : usd.doubleValue();
    }
}
