package dev.turnout.routing.internal.price;

import dev.turnout.routing.Receipt.CostSource;
import dev.turnout.wire.internal.model.ModelTable;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * Models and their prices, in the format of Pydantic's genai-prices. Only the entries that are looked up are
 * interpreted, so a lookup may throw an unchecked exception that says what is wrong with one.
 */
public final class Catalogue {
    private static final Pattern COMPACT_DATE = Pattern.compile("-(20\\d\\d)(\\d\\d)(\\d\\d)$");

    private final JsonNode providers;
    private final CostSource source;
    private final String origin;
    private final @Nullable LocalDate date;

    Catalogue(JsonNode providers, CostSource source, String origin, @Nullable LocalDate date) {
        this.providers = providers;
        this.source = source;
        this.origin = origin;
        this.date = date;
    }

    /** The table that ships with this release. */
    public static Catalogue builtIn() {
        String packages = ModelTable.section("sources")
                .propertyStream()
                .map(source -> source.getKey() + " " + source.getValue().asString())
                .collect(Collectors.joining(" and "));
        return new Catalogue(
                ModelTable.section("providers"),
                CostSource.BUILTIN,
                "the built-in table (" + packages + ")",
                LocalDate.parse(ModelTable.section("generated").asString()));
    }

    public CostSource source() {
        return source;
    }

    /** Where it is from, for a person. */
    public String origin() {
        return origin;
    }

    /** The day on which it was generated or fetched, if that is known. */
    public Optional<LocalDate> date() {
        return Optional.ofNullable(date);
    }

    /** Where it is from and how old it is, for a person. */
    public String describe(LocalDate today) {
        return origin
                + date().map(day -> {
                            long days = Math.max(0, ChronoUnit.DAYS.between(day, today));
                            return ", dated " + day + " (" + days + (days == 1 ? " day" : " days") + " old)";
                        })
                        .orElse("");
    }

    /** Every model of every provider. */
    public Stream<Listing> all() {
        return providers
                .valueStream()
                .flatMap(provider -> provider.path("models")
                        .valueStream()
                        .map(model -> new Listing(
                                this, provider, model, model.path("id").asString(""), null)));
    }

    /** The model at each provider that sells it under this name. */
    public Stream<Listing> everywhere(String model) {
        return providers.valueStream().flatMap(provider -> listing(provider, model, null).stream());
    }

    /**
     * The model as sold at this address. An unknown address may be a proxy or a server of the user's own, so it gets a
     * provider's price only if no one else can run that model, or if the client is named after a reseller.
     */
    Optional<Listing> find(String baseUrl, String clientName, String model) {
        return sellers(baseUrl, clientName, model).stream()
                .flatMap(seller -> withItsSuppliers(seller)
                        .flatMap(provider -> listing(provider, model, region(seller, baseUrl)).stream()))
                .findFirst();
    }

    /** What is known of the provider, for a model that is not listed. */
    Optional<Listing> findProvider(String baseUrl, String clientName, String model) {
        return sellers(baseUrl, clientName, model).stream()
                .findFirst()
                .map(seller -> new Listing(this, seller, MissingNode.getInstance(), model, region(seller, baseUrl)));
    }

    public boolean knowsAddress(String baseUrl) {
        return at(baseUrl).isPresent();
    }

    /** The model as sold by the provider that the client is named after, or by its maker, or by its only seller. */
    Optional<Listing> guess(String clientName, String model) {
        String id = model.toLowerCase(Locale.ROOT);
        List<JsonNode> sellers = providers
                .valueStream()
                .filter(provider -> entry(provider, model).isPresent())
                .toList();
        Stream<JsonNode> makers = sellers.stream().filter(provider -> matches(provider.path("model_match"), id));
        return Stream.concat(named(clientName), sellers.size() == 1 ? sellers.stream() : makers)
                .flatMap(provider -> listing(provider, model, null).stream())
                .findFirst();
    }

    private List<JsonNode> sellers(String baseUrl, String clientName, String model) {
        return at(baseUrl)
                .map(List::of)
                .orElseGet(() -> Stream.concat(
                                named(clientName).filter(provider -> !provider.has("proxied_models")),
                                providers
                                        .valueStream()
                                        .filter(provider -> patternFinds(provider, "proxied_models", model)))
                        .toList());
    }

    private Optional<JsonNode> at(String baseUrl) {
        return providers
                .valueStream()
                .filter(provider -> provider.has("api_pattern")
                        && address(provider, baseUrl).lookingAt())
                .findFirst();
    }

    private static Matcher address(JsonNode provider, String baseUrl) {
        return Pattern.compile(provider.path("api_pattern").asString("")).matcher(baseUrl);
    }

    /** The region that a host such as {@code eu.api.openai.com} binds its calls to. */
    private static @Nullable String region(JsonNode provider, String baseUrl) {
        Matcher address = address(provider, baseUrl);
        return address.lookingAt() && address.namedGroups().containsKey("region") ? address.group("region") : null;
    }

    private Stream<JsonNode> withItsSuppliers(JsonNode seller) {
        return Stream.concat(
                Stream.of(seller),
                seller.path("fallback_model_providers").valueStream().flatMap(name -> named(name.asString())));
    }

    private Stream<JsonNode> named(String name) {
        return providers
                .valueStream()
                .filter(provider -> name.equalsIgnoreCase(provider.path("id").asString("")));
    }

    private Optional<Listing> listing(JsonNode provider, String model, @Nullable String region) {
        return entry(provider, model).map(entry -> new Listing(this, provider, entry, model, region));
    }

    /** Like genai-prices, this tries a name that ends in 20251211 again as 2025-12-11. */
    private static Optional<JsonNode> entry(JsonNode provider, String model) {
        String id = model.toLowerCase(Locale.ROOT);
        return Stream.of(id, COMPACT_DATE.matcher(id).replaceFirst("-$1-$2-$3"))
                .distinct()
                .flatMap(name -> provider.path("models")
                        .valueStream()
                        .filter(entry -> entry.has("match")
                                ? matches(entry.path("match"), name)
                                : name.equalsIgnoreCase(entry.path("id").asString(""))))
                .findFirst();
    }

    /** Whether the provider has this pattern, and it occurs in the model's name. */
    static boolean patternFinds(JsonNode provider, String key, String model) {
        return provider.has(key)
                && Pattern.compile(provider.path(key).asString(), Pattern.CASE_INSENSITIVE)
                        .matcher(model)
                        .find();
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
}
