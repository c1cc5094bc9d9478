package dev.turnout.lab.internal.savings;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.turnout.routing.internal.price.Listing;
import dev.turnout.routing.internal.price.PriceLookup;
import dev.turnout.routing.internal.price.RateCard;
import dev.turnout.wire.internal.billing.BilledItem;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The vendors' list prices, on the day of each call. Safe to share between threads. */
final class ListPrices {
    private record Key(String model, String tier, long hour) {}

    private final LoadingCache<Key, Optional<RateCard>> rates;

    ListPrices(PriceLookup lookup) {
        LoadingCache<String, Optional<Listing>> listings =
                Caffeine.newBuilder().maximumSize(1_000).build(model -> lookup.guess("", model));
        rates = Caffeine.newBuilder()
                .maximumSize(10_000)
                .build(key -> listings.get(key.model())
                        .flatMap(listing -> listing.rates(Instant.ofEpochSecond(key.hour() * 3600), key.tier(), null)));
    }

    @Nullable
    BigDecimal cost(BilledCall call) {
        return cost(call.model(), call.tier(), call);
    }

    @Nullable
    BigDecimal cost(String model, String tier, BilledCall call) {
        return rates.get(new Key(model, tier, call.time().getEpochSecond() / 3600))
                .map(card -> card.tokens()
                        .cost(call.usage())
                        .add(card.fees()
                                .getOrDefault(BilledItem.WEB_SEARCH, BigDecimal.ZERO)
                                .multiply(BigDecimal.valueOf(call.searches()))))
                .orElse(null);
    }
}
