package dev.turnout.routing.internal.price;

import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.billing.ServiceTiers;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A model's rates by time and service tier, under the rules of genai-prices: the last offer that applies counts, and a
 * tier's variants override its rates one by one, the first variant winning.
 */
final class PriceSchedule {
    private static final Set<String> CONSTRAINT_KEYS =
            Set.of("type", "start_date", "end_date", "start_time", "end_time");

    private record Offer(
            Predicate<Instant> applies,
            JsonNode prices,
            @Nullable RateCard card) {}

    private record Variant(String tier, Predicate<Instant> applies, ObjectNode prices) {}

    private final List<Offer> offers = new ArrayList<>();
    private final List<Variant> variants = new ArrayList<>();
    private final Set<DayOfWeek> peakDays = EnumSet.allOf(DayOfWeek.class);
    private final @Nullable BigDecimal longWriteMultiplier;

    /** False if a price has a condition that this release does not know, so that no price can be trusted. */
    private boolean understood = true;

    /** Throws an unchecked exception that says what is wrong with the entry. */
    PriceSchedule(JsonNode provider, JsonNode model) {
        JsonNode multiplier = provider.path("long_cache_write_multiplier");
        longWriteMultiplier = multiplier.isMissingNode() ? null : RateCard.amount(multiplier);
        if (provider.has("peak_days")) {
            peakDays.clear();
            provider.path("peak_days")
                    .forEach(
                            day -> peakDays.add(DayOfWeek.valueOf(day.asString().toUpperCase(Locale.ROOT))));
        }
        JsonNode prices = model.path("prices");
        if (prices.isArray()) {
            prices.forEach(offer -> addOffer(when(offer.path("constraint")), offer.path("prices")));
        } else if (!prices.isMissingNode()) {
            addOffer(time -> true, prices);
        }
        model.path("price_variants").forEach(this::addVariant);
    }

    Optional<RateCard> at(Instant time, String tier) {
        if (offers.isEmpty() || !understood) {
            return Optional.empty();
        }
        Offer offer = offers.reversed().stream()
                .filter(each -> each.applies().test(time))
                .findFirst()
                .orElseGet(offers::getFirst);
        if (tier.equals(ServiceTiers.NORMAL)) {
            return Optional.ofNullable(offer.card());
        }
        ObjectNode overrides = Json.object();
        variants.reversed().stream()
                .filter(variant ->
                        variant.tier().equals(tier) && variant.applies().test(time))
                .forEach(variant -> overrides.setAll(variant.prices()));
        return overrides.isEmpty() ? Optional.empty() : Optional.ofNullable(overridden(offer, overrides));
    }

    /** The tiers beside the normal one that have a price at any time. */
    List<String> tiers() {
        return variants.stream().map(Variant::tier).distinct().toList();
    }

    private void addOffer(Predicate<Instant> applies, JsonNode prices) {
        offers.add(new Offer(applies, prices, RateCard.read(prices, longWriteMultiplier)));
    }

    private void addVariant(JsonNode variant) {
        JsonNode when = variant.path("when");
        String tier = ServiceTiers.of(
                when.path("service_tier").asString(when.path("speed").asString("")));
        if (when.size() == 1 && tier != null && !tier.equals(ServiceTiers.NORMAL)) {
            ObjectNode prices = variant.path("prices").asObject();
            // Read now, so that a bad rate is reported on loading and not during a call.
            offers.forEach(offer -> overridden(offer, prices));
            variants.add(new Variant(tier, when(variant.path("constraint")), prices));
        }
    }

    private @Nullable RateCard overridden(Offer offer, ObjectNode overrides) {
        return RateCard.read(Json.object().setAll(offer.prices().asObject()).setAll(overrides), longWriteMultiplier);
    }

    private Predicate<Instant> when(JsonNode constraint) {
        understood &= CONSTRAINT_KEYS.containsAll(constraint.propertyNames());
        Instant from = constraint.has("start_date") ? startOf(constraint.path("start_date")) : Instant.MIN;
        Instant until = constraint.has("end_date") ? startOf(constraint.path("end_date")) : Instant.MAX;
        Predicate<Instant> dates = time -> !time.isBefore(from) && time.isBefore(until);
        if (!constraint.has("start_time")) {
            return dates;
        }
        OffsetTime start = OffsetTime.parse(constraint.path("start_time").asString());
        OffsetTime end = OffsetTime.parse(constraint.path("end_time").asString());
        return dates.and(time -> {
            OffsetTime clock = OffsetTime.ofInstant(time, start.getOffset());
            boolean within = start.isBefore(end)
                    ? !clock.isBefore(start) && clock.isBefore(end)
                    : !clock.isBefore(start) || clock.isBefore(end);
            return within && peakDays.contains(time.atOffset(start.getOffset()).getDayOfWeek());
        });
    }

    private static Instant startOf(JsonNode date) {
        return LocalDate.parse(date.asString()).atStartOfDay(ZoneOffset.UTC).toInstant();
    }
}
