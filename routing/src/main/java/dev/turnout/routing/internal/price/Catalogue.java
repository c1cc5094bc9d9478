package dev.turnout.routing.internal.price;

import dev.turnout.routing.Price;
import dev.turnout.wire.internal.Json;
import java.io.InputStream;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Model prices in the format of Pydantic's genai-prices. Only the entries that are looked up are interpreted. */
public final class Catalogue {
    public static final Catalogue EMPTY = new Catalogue(Json.MAPPER.createArrayNode());

    private static final Pattern SNAPSHOT = Pattern.compile("-(\\d{8}|\\d{4}-\\d\\d-\\d\\d|latest)$");

    private final JsonNode providers;

    private Catalogue(JsonNode providers) {
        this.providers = providers;
    }

    /** Reads a catalogue. This and {@link #find} throw an unchecked exception that says what is wrong with it. */
    public static Catalogue read(InputStream json) {
        JsonNode providers = Json.MAPPER.readTree(json);
        if (!providers.isArray() || !providers.valueStream().allMatch(provider -> provider.has("models"))) {
            throw new IllegalArgumentException("expected a list of providers, each with `models`");
        }
        return new Catalogue(providers);
    }

    /** The small table of common models that ships with this release. */
    public static Catalogue builtIn() {
        return read(Objects.requireNonNull(Catalogue.class.getResourceAsStream("builtin-prices.json")));
    }

    /**
     * The model as sold at this address. An address that the catalogue does not know may be a proxy, so it gets the
     * price of the provider that the client is named after, or of the model's maker, or of its only seller.
     */
    public Optional<Listing> find(String baseUrl, String clientName, String model) {
        String id = model.toLowerCase(Locale.ROOT);
        Optional<JsonNode> seller = providers
                .valueStream()
                .filter(provider -> provider.has("api_pattern")
                        && Pattern.compile(provider.path("api_pattern").asString())
                                .matcher(baseUrl)
                                .lookingAt())
                .findFirst();
        Stream<JsonNode> candidates = seller.map(this::withItsSuppliers).orElseGet(() -> guesses(clientName, id));
        return candidates.flatMap(provider -> models(provider, id)).findFirst().map(Catalogue::listing);
    }

    private Stream<JsonNode> withItsSuppliers(JsonNode seller) {
        return Stream.concat(
                Stream.of(seller),
                seller.path("fallback_model_providers").valueStream().flatMap(name -> named(name.asString())));
    }

    private Stream<JsonNode> guesses(String clientName, String id) {
        List<JsonNode> sellers = providers
                .valueStream()
                .filter(provider -> models(provider, id).findAny().isPresent())
                .toList();
        Stream<JsonNode> makers = sellers.stream().filter(provider -> matches(provider.path("model_match"), id));
        return Stream.concat(named(clientName), sellers.size() == 1 ? sellers.stream() : makers);
    }

    private Stream<JsonNode> named(String name) {
        return providers
                .valueStream()
                .filter(provider -> name.equalsIgnoreCase(provider.path("id").asString("")));
    }

    /** An entry without a rule matches its own id and that id's dated snapshots. */
    private static Stream<JsonNode> models(JsonNode provider, String id) {
        String undated = SNAPSHOT.matcher(id).replaceFirst("");
        return provider.path("models")
                .valueStream()
                .filter(model -> model.has("match")
                        ? matches(model.path("match"), id)
                        : undated.equalsIgnoreCase(model.path("id").asString("")));
    }

    private static boolean matches(JsonNode rule, String id) {
        return rule.propertyStream().anyMatch(clause -> {
            JsonNode operand = clause.getValue();
            String text = operand.stringValue("").toLowerCase(Locale.ROOT);
            return switch (clause.getKey()) {
                case "equals" -> id.equals(text);
                case "starts_with" -> id.startsWith(text);
                case "ends_with" -> id.endsWith(text);
                case "contains" -> id.contains(text);
                case "regex" -> Pattern.compile(operand.asString()).matcher(id).find();
                case "or" -> operand.valueStream().anyMatch(inner -> matches(inner, id));
                case "and" -> operand.valueStream().allMatch(inner -> matches(inner, id));
                default -> false;
            };
        });
    }

    private static Listing listing(JsonNode model) {
        JsonNode prices = model.path("prices");
        List<Listing.Offer> offers = prices.isArray()
                ? prices.valueStream()
                        .map(offer -> new Listing.Offer(when(offer.path("constraint")), price(offer.path("prices"))))
                        .toList()
                : List.of(new Listing.Offer(time -> true, price(prices)));
        JsonNode window = model.path("context_window");
        return new Listing(window.isInt() ? window.intValue() : null, offers);
    }

    private static Predicate<Instant> when(JsonNode constraint) {
        if (constraint.has("start_date")) {
            Instant start = LocalDate.parse(constraint.path("start_date").asString())
                    .atStartOfDay(ZoneOffset.UTC)
                    .toInstant();
            return time -> !time.isBefore(start);
        }
        if (constraint.has("start_time")) {
            OffsetTime start = OffsetTime.parse(constraint.path("start_time").asString());
            OffsetTime end = OffsetTime.parse(constraint.path("end_time").asString());
            return time -> {
                OffsetTime clock = OffsetTime.ofInstant(time, start.getOffset());
                return start.isBefore(end)
                        ? !clock.isBefore(start) && clock.isBefore(end)
                        : !clock.isBefore(start) || clock.isBefore(end);
            };
        }
        return time -> true;
    }

    /** An empty table is how the format lists a free model. A fee per request cannot be priced from tokens. */
    private static @Nullable Price price(JsonNode prices) {
        if (prices.isObject() && prices.isEmpty()) {
            return Price.FREE;
        }
        if (!prices.has("input_mtok") || !prices.has("output_mtok") || prices.has("requests_kcount")) {
            return null;
        }
        Price.Rate input = rate(prices.path("input_mtok"));
        Price.Rate write = rateOr(prices.path("cache_write_mtok"), input);
        return new Price(
                input,
                rate(prices.path("output_mtok")),
                rateOr(prices.path("cache_read_mtok"), input),
                write,
                rateOr(prices.path("cache_write_1h_mtok"), write));
    }

    private static Price.Rate rateOr(JsonNode rate, Price.Rate fallback) {
        return rate.isMissingNode() || rate.isNull() ? fallback : rate(rate);
    }

    private static Price.Rate rate(JsonNode rate) {
        if (!rate.isObject()) {
            return Price.Rate.of(rate.decimalValue());
        }
        return new Price.Rate(
                rate.path("base").decimalValue(),
                rate.path("tiers")
                        .valueStream()
                        .map(tier -> new Price.Tier(
                                tier.path("start").longValue(),
                                tier.path("price").decimalValue()))
                        .toList());
    }
}
