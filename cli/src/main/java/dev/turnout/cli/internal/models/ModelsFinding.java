package dev.turnout.cli.internal.models;

import dev.turnout.lab.internal.present.Figures;
import dev.turnout.lab.internal.present.Finding;
import dev.turnout.lab.internal.present.FindingBlock;
import dev.turnout.lab.internal.present.FindingTable;
import dev.turnout.lab.internal.rank.PublicScores;
import dev.turnout.routing.Price;
import dev.turnout.routing.internal.price.Catalogue;
import dev.turnout.routing.internal.price.Listing;
import dev.turnout.routing.internal.price.RateCard;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.billing.ServiceTiers;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Listings in tables, and as JSON, with the prices of one moment. */
record ModelsFinding(List<Catalogue> catalogues, Instant now) {
    private static final String UNKNOWN = "?";

    Finding list(List<Listing> listings) {
        List<List<String>> rows = listings.stream()
                .map(listing -> List.of(
                        listing.provider(),
                        listing.id() + (listing.retired(today()) ? " (retired)" : ""),
                        listing.at(now)
                                .map(price -> amount(price.input().base()))
                                .orElse(UNKNOWN),
                        listing.at(now)
                                .map(price -> amount(price.output().base()))
                                .orElse(UNKNOWN),
                        tokens(listing.contextWindow()),
                        tokens(listing.outputLimit()),
                        PublicScores.of(listing.id())
                                .map(score -> Figures.percent(score.solved()))
                                .orElse(""),
                        PublicScores.of(listing.id())
                                .map(score -> Figures.dollars(score.costPerTask()))
                                .orElse("")))
                .toList();
        List<FindingTable.Column> columns = List.of(
                FindingTable.words("provider"),
                FindingTable.words("model"),
                FindingTable.figures("input"),
                FindingTable.figures("output"),
                FindingTable.figures("window"),
                FindingTable.figures("output limit"),
                FindingTable.figures("solves"),
                FindingTable.figures("a task"));
        return new Finding(
                "Models, in dollars per million tokens", List.of(new FindingTable("", columns, rows)), sources());
    }

    Finding details(List<Listing> listings) {
        return new Finding(
                "Prices are in dollars per million tokens",
                listings.stream().<FindingBlock>map(this::facts).toList(),
                sources());
    }

    ObjectNode json(List<Listing> listings) {
        ObjectNode json = Json.object();
        ArrayNode sources = json.putArray("sources");
        catalogues.forEach(each -> sources.addObject()
                .put("origin", each.origin())
                .put("date", each.date().map(LocalDate::toString).orElse(null)));
        ArrayNode models = json.putArray("models");
        for (Listing listing : listings) {
            ObjectNode model = models.addObject()
                    .put("provider", listing.provider())
                    .put("id", listing.id())
                    .put("origin", listing.catalogue().origin())
                    .put("price_source", listing.priceSource())
                    .put("context_window", listing.contextWindow().orElse(null))
                    .put("output_limit", listing.outputLimit().orElse(null))
                    .put("retired", listing.retired(today()));
            PublicScores.of(listing.id())
                    .ifPresent(score -> model.putObject("public")
                            .put("score", score.solved())
                            .put("cost_usd_per_task", score.costPerTask())
                            .put("source", PublicScores.SOURCE));
            ObjectNode prices = model.putObject("prices");
            cards(listing).forEach((tier, card) -> prices.set(tier, Json.MAPPER.valueToTree(card.tokens())));
            model.set("regions", Json.MAPPER.valueToTree(listing.regions()));
            model.set("settings", Json.MAPPER.valueToTree(listing.settings()));
        }
        return json;
    }

    private FindingTable facts(Listing listing) {
        Map<String, String> facts = new LinkedHashMap<>();
        Map<String, RateCard> cards = cards(listing);
        facts.put("Price", UNKNOWN);
        cards.forEach((tier, card) -> facts.put(
                tier.equals(ServiceTiers.NORMAL) ? "Price" : "On the " + tier + " tier", price(card.tokens())));
        otherPrice(listing)
                .ifPresent(
                        time -> facts.put("From " + time, price(listing.at(time).orElseThrow())));
        Optional.ofNullable(cards.get(ServiceTiers.NORMAL))
                .ifPresent(card -> new TreeMap<>(card.fees())
                        .forEach((item, fee) -> facts.put("Each " + item.word().replace('_', ' '), "$" + amount(fee))));
        listing.regions()
                .forEach((region, factor) -> facts.put("In the region " + region, amount(factor) + " times the price"));
        facts.put("Context window", tokens(listing.contextWindow()));
        facts.put("Output limit", tokens(listing.outputLimit()));
        PublicScores.of(listing.id())
                .ifPresent(score -> facts.put(
                        "Public score",
                        Figures.percent(score.solved()) + " solved, at " + Figures.dollars(score.costPerTask())
                                + " a task"));
        facts.put("Takes", settings(listing, true));
        facts.put("Refuses", settings(listing, false));
        facts.put(
                listing.retired(today()) ? "Retired" : "Retires",
                listing.retires().map(LocalDate::toString).orElse(listing.retired(today()) ? "yes" : "")
                        + listing.successor().map("; its successor is "::concat).orElse(""));
        facts.put(
                "Source",
                listing.priceSource() + ", through " + listing.catalogue().origin());
        return new FindingTable(
                listing.id() + " at " + listing.provider(),
                List.of(FindingTable.words(""), FindingTable.words("")),
                facts.entrySet().stream()
                        .filter(fact -> !fact.getValue().isEmpty())
                        .map(fact -> List.of(fact.getKey(), fact.getValue()))
                        .toList());
    }

    private Map<String, RateCard> cards(Listing listing) {
        Map<String, RateCard> cards = new LinkedHashMap<>();
        Stream.concat(Stream.of(ServiceTiers.NORMAL), listing.tiers().stream())
                .forEach(tier -> listing.rates(now, tier, null).ifPresent(card -> cards.put(tier, card)));
        return cards;
    }

    /** The next hour within a week at which the price is another, as at a vendor's peak hours. */
    private Optional<Instant> otherPrice(Listing listing) {
        return Stream.iterate(now.truncatedTo(ChronoUnit.HOURS), time -> time.plus(1, ChronoUnit.HOURS))
                .skip(1)
                .limit(Duration.ofDays(7).toHours())
                .filter(time ->
                        listing.at(time).isPresent() && !listing.at(time).equals(listing.at(now)))
                .findFirst();
    }

    private static String price(Price price) {
        String base = rates(price, 0);
        return base
                + price.input().tiers().stream()
                        .map(tier ->
                                "; above " + Figures.count(tier.start()) + " tokens " + rates(price, tier.start() + 1))
                        .collect(Collectors.joining());
    }

    private static String rates(Price price, long prompt) {
        boolean writes = price.cacheWrite().at(prompt).compareTo(price.input().at(prompt)) != 0;
        return "%s in, %s out, %s cached%s"
                .formatted(
                        amount(price.input().at(prompt)),
                        amount(price.output().at(prompt)),
                        amount(price.cacheRead().at(prompt)),
                        writes
                                ? ", " + amount(price.cacheWrite().at(prompt)) + " or "
                                        + amount(price.cacheWrite1h().at(prompt)) + " to cache"
                                : "");
    }

    private static String settings(Listing listing, boolean taken) {
        return listing.settings().entrySet().stream()
                .filter(setting -> setting.getValue() == taken)
                .map(Map.Entry::getKey)
                .collect(Collectors.joining(", "));
    }

    private List<String> sources() {
        return List.of(
                "These facts come from "
                        + catalogues.stream()
                                .map(each -> each.describe(today()))
                                .collect(Collectors.joining(", then from "))
                        + ". A target's own `price` counts before them. `turnout models update` fetches current prices.",
                "The public scores and costs for each task are those of " + PublicScores.SOURCE
                        + ". `turnout eval --models` ranks models on your own work.");
    }

    private static String tokens(Optional<Integer> count) {
        return count.map(tokens -> Figures.count(tokens)).orElse(UNKNOWN);
    }

    private static String amount(BigDecimal number) {
        return number.stripTrailingZeros().toPlainString();
    }

    private LocalDate today() {
        return LocalDate.ofInstant(now, ZoneOffset.UTC);
    }
}
