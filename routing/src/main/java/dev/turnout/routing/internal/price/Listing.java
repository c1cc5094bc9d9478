package dev.turnout.routing.internal.price;

import dev.turnout.routing.Price;
import dev.turnout.wire.internal.billing.BilledItem;
import dev.turnout.wire.internal.billing.ServiceTiers;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What a catalogue says of one model as one provider sells it, or of the provider alone if it lacks the model. */
public final class Listing {
    /** The region of a call that is bound to none. */
    static final String GLOBAL = "global";

    private final Catalogue catalogue;
    private final JsonNode provider;
    private final JsonNode model;
    private final @Nullable String hostRegion;
    private final boolean billedByTokens;
    private final PriceSchedule schedule;
    private final Map<String, BigDecimal> regions = new TreeMap<>();
    private final Map<BilledItem, BigDecimal> providerFees;
    private final @Nullable LocalDate retires;

    /** Throws an unchecked exception that says what is wrong with the entry. */
    Listing(Catalogue catalogue, JsonNode provider, JsonNode model, String name, @Nullable String hostRegion) {
        this.catalogue = catalogue;
        this.provider = provider;
        this.model = model;
        this.hostRegion = hostRegion;
        this.billedByTokens = !Catalogue.patternFinds(provider, "fee_per_call_models", name);
        this.schedule = new PriceSchedule(provider, model);
        this.providerFees = RateCard.readFees(provider.path("fees"));
        this.retires = text(model, "retires").map(LocalDate::parse).orElse(null);
        (model.isMissingNode() ? provider.path("new_model_regions") : model.path("regions"))
                .forEachEntry((region, multiplier) -> regions.put(region, RateCard.amount(multiplier)));
    }

    public Catalogue catalogue() {
        return catalogue;
    }

    public String provider() {
        return provider.path("id").asString("");
    }

    /** The entry's id, which is empty if the catalogue knows only the provider. */
    public String id() {
        return model.path("id").asString("");
    }

    /** The package that the entry's prices were taken from. */
    public String priceSource() {
        return model.path("source").asString("genai-prices");
    }

    public Optional<Integer> contextWindow() {
        return count("context_window");
    }

    public Optional<Integer> outputLimit() {
        return count("output_limit");
    }

    /** The day on which the vendor retires the model, or retired it. */
    public Optional<LocalDate> retires() {
        return Optional.ofNullable(retires);
    }

    /** Whether the model is gone by this day, or marked as deprecated. */
    public boolean retired(LocalDate day) {
        return model.path("deprecated").asBoolean(false) || (retires != null && !retires.isAfter(day));
    }

    /** The model that the vendor names as its replacement. */
    public Optional<String> successor() {
        return text(model, "successor");
    }

    /** The settings that the model takes (true) and refuses (false). Nothing is known of the others. */
    public Map<String, Boolean> settings() {
        Map<String, Boolean> settings = new TreeMap<>();
        model.path("settings").forEachEntry((name, taken) -> settings.put(name, taken.asBoolean(false)));
        return settings;
    }

    /** The tiers beside the normal one that have a price at any time. */
    public List<String> tiers() {
        return schedule.tiers();
    }

    /** What the rates are multiplied by when a call is bound to a region. */
    public Map<String, BigDecimal> regions() {
        return Collections.unmodifiableMap(regions);
    }

    /** The price by the token on the normal tier. */
    public Optional<Price> at(Instant time) {
        return rates(time, ServiceTiers.NORMAL, null).map(RateCard::tokens);
    }

    /** The rates, if they are known. A null region stands for that of the address. */
    public Optional<RateCard> rates(Instant time, String tier, @Nullable String region) {
        return regionMultiplier(region)
                .filter(multiplier -> billedByTokens)
                .flatMap(multiplier -> schedule.at(time, tier).map(card -> card.times(multiplier)));
    }

    /** A model that lists no regional rates costs the same everywhere. */
    Optional<BigDecimal> regionMultiplier(@Nullable String region) {
        String where = region == null ? hostRegion : region;
        return where == null || where.equals(GLOBAL) || regions.isEmpty()
                ? Optional.of(BigDecimal.ONE)
                : Optional.ofNullable(regions.get(where));
    }

    /** The fees that the provider charges whatever the model. */
    Map<BilledItem, BigDecimal> providerFees() {
        return providerFees;
    }

    /** Whether an account's settings can choose this tier or region for a request that names none. */
    boolean mayDefaultTo(String tierOrRegion) {
        return provider.path("account_may_default_to")
                .valueStream()
                .anyMatch(choice -> tierOrRegion.equals(choice.asString("")));
    }

    /** A model as dear as any that the provider is known to choose when it is left to choose a fallback. */
    Optional<String> defaultFallback() {
        return text(provider, "default_fallback");
    }

    /** Whether a refusal in this category is billed when it comes before any output, if that is known. */
    Optional<Boolean> billsRefusal(String category) {
        JsonNode rules = provider.path("refusals_before_output");
        return rules.isMissingNode() ? Optional.of(true) : text(rules, category).map("billed"::equals);
    }

    private Optional<Integer> count(String key) {
        JsonNode value = model.path(key);
        return value.isInt() && value.intValue() > 0 ? Optional.of(value.intValue()) : Optional.empty();
    }

    private static Optional<String> text(JsonNode node, String key) {
        return node.hasNonNull(key) ? node.path(key).stringValueOpt() : Optional.empty();
    }
}
