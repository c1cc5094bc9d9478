package dev.turnout.routing.internal.price;

import dev.turnout.routing.Price;
import dev.turnout.routing.Receipt.CostSource;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.billing.BilledItem;
import dev.turnout.wire.internal.billing.BillingOptions;
import dev.turnout.wire.internal.billing.ServiceTiers;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One model's rates. A configured price counts before the listed one. It is the price of a short prompt on the tier and
 * in the region that the target itself asks for, and it changes in the listed proportions when a call runs otherwise.
 *
 * @param own what the target adds to every request
 */
record ModelRates(
        @Nullable Price configured,
        BillingOptions own,
        @Nullable Listing listing) {
    /** A provider may bill by the time at which a call ends. */
    private static final Duration LONG_CALL = Duration.ofMinutes(30);

    String ownTier() {
        return Objects.requireNonNullElse(own.tier(), ServiceTiers.NORMAL);
    }

    @Nullable
    CostSource source() {
        return configured != null
                ? CostSource.CONFIG
                : listing == null ? null : listing.catalogue().source();
    }

    Optional<RateCard> at(Instant time, String tier, @Nullable String region) {
        if (configured == null) {
            return listed(time, tier, region);
        }
        // Only the user knows what reserved capacity costs.
        String priced = tier.equals(ServiceTiers.RESERVED) ? ownTier() : tier;
        Optional<RateCard> card = listed(time, ownTier(), Listing.GLOBAL)
                .flatMap(reference ->
                        listed(time, priced, Listing.GLOBAL).map(ran -> ran.applyTo(configured, reference)));
        if (card.isEmpty() && priced.equals(ownTier())) {
            card = Optional.of(new RateCard(configured, Map.of(), listing == null ? Map.of() : listing.providerFees()));
        }
        return card.flatMap(global -> regionRatio(region).map(global::times));
    }

    /** The cost of one run's tokens as text, if it is known. */
    Optional<BigDecimal> cost(Usage usage, @Nullable String refusal, Optional<RateCard> card) {
        Optional<Boolean> billed =
                refusal == null || listing == null ? Optional.of(true) : listing.billsRefusal(refusal);
        return billed.flatMap(
                charged -> charged ? card.map(rates -> rates.tokens().cost(usage)) : Optional.of(BigDecimal.ZERO));
    }

    /** The highest rates on any tier, in any region and at any time that the provider could choose for a request.
     *
     * @param unbound whether the account is known to bind no call to a region
     */
    Price highest(BillingOptions asked, @Nullable String askedTier, boolean unbound, long promptTokens, Instant now)
            throws UnpricedException {
        String tier = Objects.requireNonNullElse(askedTier, ServiceTiers.NORMAL);
        // Flex is never dearer than the normal tier.
        boolean discounted = tier.equals(ServiceTiers.FLEX)
                && at(now, ServiceTiers.NORMAL, asked.region()).isPresent();
        if (!discounted && at(now, tier, asked.region()).isEmpty()) {
            throw new UnpricedException("has no known price" + whatIsUnpriced(tier, asked.region(), now));
        }
        List<String> tiers = new ArrayList<>(List.of(tier, ServiceTiers.NORMAL));
        List<@Nullable String> regions = new ArrayList<>();
        regions.add(asked.region());
        if (listing != null && askedTier == null) {
            listing.tiers().stream().filter(listing::mayDefaultTo).forEach(tiers::add);
        }
        if (listing != null && asked.region() == null && !unbound) {
            listing.regions().keySet().stream().filter(listing::mayDefaultTo).forEach(regions::add);
        }
        boolean audio = asked.items().contains(BilledItem.AUDIO_INPUT);
        Price highest = Price.FREE;
        for (Instant time : List.of(now, now.plus(LONG_CALL))) {
            for (String possibleTier : tiers) {
                for (String region : regions) {
                    Optional<RateCard> card = at(time, possibleTier, region);
                    if (card.isPresent()) {
                        highest = RateCard.higher(highest, card.get().highest(promptTokens, audio));
                    }
                }
            }
        }
        return highest;
    }

    private String whatIsUnpriced(String tier, @Nullable String region, Instant now) {
        if (at(now, ownTier(), region).isEmpty()
                && at(now, ServiceTiers.NORMAL, region).isEmpty()) {
            return at(now, ownTier(), Listing.GLOBAL).isPresent() ? " in the region that it is asked to run in" : "";
        }
        return " on the " + tier + " tier";
    }

    private Optional<RateCard> listed(Instant time, String tier, @Nullable String region) {
        return listing == null ? Optional.empty() : listing.rates(time, tier, region);
    }

    /** How much dearer a region is than the one that the configured price is for. */
    private Optional<BigDecimal> regionRatio(@Nullable String region) {
        if (region == null || region.equals(own.region()) || (own.region() == null && region.equals(Listing.GLOBAL))) {
            return Optional.of(BigDecimal.ONE);
        }
        return listing == null
                ? Optional.empty()
                : listing.regionMultiplier(region)
                        .flatMap(ran -> listing.regionMultiplier(own.region())
                                .filter(usual -> usual.signum() > 0)
                                .map(usual -> RateCard.proportion(BigDecimal.ONE, ran, usual)));
    }
}
