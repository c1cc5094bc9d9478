package dev.turnout.routing.internal.price;

import dev.turnout.routing.ConfigException;
import dev.turnout.routing.Price;
import dev.turnout.routing.Receipt.CostSource;
import dev.turnout.routing.Receipt.Extra;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.billing.BilledItem;
import dev.turnout.wire.internal.billing.BillingOptions;
import dev.turnout.wire.internal.billing.BillingOptions.OtherModel;
import dev.turnout.wire.internal.billing.BillingReport;
import dev.turnout.wire.internal.billing.ServiceTiers;
import dev.turnout.wire.internal.json.SafeNames;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What one target's calls cost: at most, before one is sent, and exactly, once its reply has said what ran. */
public final class Tariff {
    private static final Usage ONE_OF_EACH = new Usage(1, 1, 1, 1, 1, 0);

    /**
     * A call's cost in dollars and its source. Both are null if any part of the call cannot be priced.
     *
     * @param known the sum of the parts that can be priced
     * @param extras the parts beyond the text tokens of the answer
     */
    public record Charge(@Nullable BigDecimal usd, @Nullable CostSource source, BigDecimal known, List<Extra> extras) {
        public static final Charge UNKNOWN = new Charge(null, null, BigDecimal.ZERO, List.of());
        public static final Charge UNBILLED = of(BigDecimal.ZERO, CostSource.UNBILLED);

        static Charge of(BigDecimal usd, CostSource source) {
            return new Charge(usd, source, usd, List.of());
        }
    }

    private final String model;
    private final boolean subscription;
    private final ModelRates rates;
    private final Function<String, Optional<Listing>> listings;
    private final boolean free;

    /** What the provider last chose for a request that left the tier, or the region, to the account's settings. */
    private volatile @Nullable String defaultTier;

    private volatile @Nullable String defaultRegion;

    /**
     * Makes the tariff of a target.
     *
     * @param own what the target adds to every request
     * @param listings finds a model, this one or another, as the target's provider sells it
     */
    public Tariff(
            String model,
            boolean subscription,
            @Nullable Price configured,
            BillingOptions own,
            Function<String, Optional<Listing>> listings) {
        this.model = model;
        this.subscription = subscription;
        this.rates = new ModelRates(configured, own, listings.apply(model).orElse(null));
        this.listings = listings;
        this.free = configured != null && configured.cost(ONE_OF_EACH).signum() == 0;
    }

    public boolean subscription() {
        return subscription;
    }

    /** The target's own {@code price}, if it has one. */
    public @Nullable Price configured() {
        return rates.configured();
    }

    /** What a catalogue says of the model, if one lists it. */
    public Optional<Listing> listing() {
        return Optional.ofNullable(rates.listing())
                .filter(listing -> !listing.id().isEmpty());
    }

    public Optional<Integer> contextWindow() {
        return listing().flatMap(Listing::contextWindow);
    }

    /** The most tokens that the model can write in one reply. */
    public Optional<Integer> outputLimit() {
        return listing().flatMap(Listing::outputLimit);
    }

    /** The price by the token of a request that asks for nothing special. */
    public Optional<Price> at(Instant time) {
        return subscription
                ? Optional.of(Price.FREE)
                : rates.at(time, rates.ownTier(), rates.own().region()).map(RateCard::tokens);
    }

    /** Notes what the provider chose where a request left the choice to the account's settings. */
    public void observe(BillingReport report, BillingOptions asked) {
        if (asked.tier() == null) {
            defaultTier = report.tierGiven(asked);
        }
        if (asked.region() == null) {
            defaultRegion = Objects.requireNonNullElse(report.region(), Listing.GLOBAL);
        }
    }

    /** The cost of a call of which only the token counts are known, or not even those. */
    public Charge charge(@Nullable Usage usage, Instant time) {
        return charge(usage, BillingReport.NONE, rates.own(), time);
    }

    /**
     * What a call cost.
     *
     * @param usage null when the provider gave no final count
     */
    public Charge charge(@Nullable Usage usage, BillingReport report, BillingOptions asked, Instant time) {
        if (subscription) {
            return Charge.of(BigDecimal.ZERO, CostSource.SUBSCRIPTION);
        }
        if (report.cost() != null) {
            return Charge.of(report.cost(), CostSource.PROVIDER);
        }
        if (free) {
            return Charge.of(BigDecimal.ZERO, CostSource.CONFIG);
        }
        if (usage == null) {
            return Charge.UNKNOWN;
        }
        String region = report.region() == null ? asked.region() : report.region();
        observe(report, asked);
        ModelRates answering = ratesOf(report.fallbackModel(model, asked));
        Optional<RateCard> card = answering.at(time, report.tierGiven(asked), region);
        Optional<BigDecimal> answer = answering.cost(usage, report.refusal(), card);

        List<Extra> extras = new ArrayList<>();
        new TreeMap<>(report.items()).forEach((item, count) -> {
            Optional<BigDecimal> cost = card.flatMap(known -> known.surcharge(item, count, usage));
            if (card.isPresent() && cost.filter(amount -> amount.signum() == 0).isEmpty()) {
                extras.add(new Extra(item.word(), count, null, null, stripped(cost)));
            }
        });
        asked.unmetered().forEach(feature -> extras.add(new Extra(feature, null, null, null, null)));
        for (BillingReport.Run run : report.otherRuns()) {
            ModelRates other = ratesOf(run.model());
            String tier = run.declined() ? declinedTier(run, asked, other, time) : ServiceTiers.NORMAL;
            Optional<BigDecimal> cost = other.cost(run.usage(), run.refusal(), other.at(time, tier, region));
            String name = Objects.requireNonNullElse(run.model(), model);
            extras.add(new Extra(run.declined() ? "declined" : "advisor", null, name, run.usage(), stripped(cost)));
        }

        BigDecimal known = extras.stream()
                .map(Extra::costUsd)
                .filter(Objects::nonNull)
                .reduce(answer.orElse(BigDecimal.ZERO), BigDecimal::add)
                .stripTrailingZeros();
        boolean exact = answer.isPresent() && extras.stream().allMatch(extra -> extra.costUsd() != null);
        return new Charge(exact ? known : null, exact ? answering.source() : null, known, List.copyOf(extras));
    }

    /**
     * The highest rates at which a request could be billed.
     *
     * @param promptTokens the most that its prompt can hold
     * @throws UnpricedException if a model that may run has no known price as the request asks for it
     */
    public HighestRates highest(BillingOptions asked, long promptTokens, Instant now) throws UnpricedException {
        Map<BilledItem, BigDecimal> fees = new EnumMap<>(BilledItem.class);
        if (subscription || free) {
            asked.items().forEach(item -> fees.put(item, BigDecimal.ZERO));
            return new HighestRates(Price.FREE, List.of(), List.of(), fees);
        }
        // Once an account has shown that it pays no premium unasked, none is reserved for.
        String tier =
                asked.tier() == null && ServiceTiers.NORMAL.equals(defaultTier) ? ServiceTiers.NORMAL : asked.tier();
        boolean global = asked.region() == null && Listing.GLOBAL.equals(defaultRegion);
        Price own = rates.highest(asked, tier, global, promptTokens, now);
        rates.at(now, rates.ownTier(), rates.own().region()).ifPresent(card -> fees.putAll(card.fees()));
        fees.keySet().retainAll(asked.items());
        List<HighestRates.Run> fallbacks = new ArrayList<>();
        for (OtherModel other : asked.fallbacks()) {
            Price price = highest("fallback", other, asked, promptTokens, now);
            // A fallback of the provider's choice may be as dear as the model that was asked for.
            fallbacks.add(new HighestRates.Run(
                    other.model() == null ? RateCard.higher(own, price) : price, other.maxTokens()));
        }
        List<HighestRates.Run> advisors = new ArrayList<>();
        for (OtherModel other : asked.advisors()) {
            advisors.add(new HighestRates.Run(highest("advisor", other, asked, promptTokens, now), other.maxTokens()));
        }
        return new HighestRates(own, fallbacks, advisors, fees);
    }

    private Price highest(String role, OtherModel other, BillingOptions asked, long promptTokens, Instant now)
            throws UnpricedException {
        Listing listing = rates.listing();
        String name = other.model() != null
                ? other.model()
                : listing == null ? "" : listing.defaultFallback().orElse("");
        ModelRates otherRates = ratesOf(name);
        String tier = other.tier() == null ? inheritedTier(otherRates, asked, now) : other.tier();
        try {
            return otherRates.highest(asked, tier, false, promptTokens, now);
        } catch (UnpricedException e) {
            String which = name.isEmpty() ? "that the provider chooses" : SafeNames.shown(name);
            throw new UnpricedException(e.getMessage() + " for the " + role + " model " + which);
        }
    }

    /** The reply's tier is that of the answer. A model that declined ran as the request asked. */
    private String declinedTier(BillingReport.Run run, BillingOptions asked, ModelRates declined, Instant time) {
        if (declined.equals(rates)) {
            return Objects.requireNonNullElse(asked.tier(), ServiceTiers.NORMAL);
        }
        return asked.fallbacks().stream()
                .filter(other -> Objects.equals(other.model(), run.model()))
                .map(OtherModel::tier)
                .filter(Objects::nonNull)
                .findFirst()
                .orElseGet(() -> inheritedTier(declined, asked, time));
    }

    /** A fallback model runs on the request's tier if it has that tier. */
    private static String inheritedTier(ModelRates fallback, BillingOptions asked, Instant time) {
        String tier = asked.tier();
        return tier != null && fallback.at(time, tier, null).isPresent() ? tier : ServiceTiers.NORMAL;
    }

    /** The rates of a model that a request or a reply names, which may be another name for the target's own. */
    private ModelRates ratesOf(@Nullable String name) {
        if (name == null || name.equalsIgnoreCase(model)) {
            return rates;
        }
        try {
            Listing other = listings.apply(name).orElse(null);
            boolean same = other != null
                    && listing().filter(own -> own.id().equals(other.id())).isPresent();
            return same ? rates : new ModelRates(null, BillingOptions.NONE, other);
        } catch (ConfigException badEntry) {
            return new ModelRates(null, BillingOptions.NONE, null);
        }
    }

    private static @Nullable BigDecimal stripped(Optional<BigDecimal> cost) {
        return cost.map(BigDecimal::stripTrailingZeros).orElse(null);
    }
}
