package dev.turnout.routing.internal.price;

import dev.turnout.routing.Price;
import dev.turnout.routing.Receipt.CostSource;
import dev.turnout.wire.Usage;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that is known of one target's price, and the order in which it counts. */
public record Tariff(
        boolean subscription,
        @Nullable Price configured,
        @Nullable Listing catalogue,
        @Nullable Listing builtIn) {

    /** A cost in dollars and its source, or two nulls. */
    public record Charge(@Nullable BigDecimal usd, @Nullable CostSource source) {
        public static final Charge UNKNOWN = new Charge(null, null);
        public static final Charge UNBILLED = new Charge(BigDecimal.ZERO, CostSource.UNBILLED);
    }

    /** The price by the token at some time. */
    public Optional<Price> at(Instant time) {
        if (subscription) {
            return Optional.of(Price.FREE);
        }
        return Optional.ofNullable(configured).or(() -> listed(catalogue, time)).or(() -> listed(builtIn, time));
    }

    /** The context window that a catalogue gives. */
    public Optional<Integer> contextWindow() {
        return Stream.of(Optional.ofNullable(catalogue), Optional.ofNullable(builtIn))
                .flatMap(listing -> listing.map(Listing::contextWindow).stream())
                .findFirst();
    }

    /**
     * What a call cost.
     *
     * @param usage null when the provider gave no final count
     * @param reported what the provider says that it charged
     * @param premium whether the call ran on a paid service tier, whose prices no catalogue lists
     */
    public Charge charge(@Nullable Usage usage, @Nullable BigDecimal reported, boolean premium, Instant time) {
        if (subscription) {
            return new Charge(BigDecimal.ZERO, CostSource.SUBSCRIPTION);
        }
        if (configured != null && (usage != null || free(configured))) {
            return new Charge(usage == null ? BigDecimal.ZERO : configured.cost(usage), CostSource.CONFIG);
        }
        if (reported != null) {
            return new Charge(reported, CostSource.PROVIDER);
        }
        if (usage == null || premium) {
            return Charge.UNKNOWN;
        }
        return listed(catalogue, time)
                .map(price -> new Charge(price.cost(usage), CostSource.CATALOGUE))
                .or(() -> listed(builtIn, time).map(price -> new Charge(price.cost(usage), CostSource.BUILTIN)))
                .orElse(Charge.UNKNOWN);
    }

    private static boolean free(Price price) {
        return price.cost(new Usage(1, 1, 1, 1, 1, 0)).signum() == 0;
    }

    private static Optional<Price> listed(@Nullable Listing listing, Instant time) {
        return listing == null ? Optional.empty() : listing.at(time);
    }
}
