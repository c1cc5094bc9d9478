package dev.turnout.routing.internal.integration;

import dev.turnout.routing.ConfigException;
import dev.turnout.routing.Price;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.RouteType;
import dev.turnout.routing.Target;
import dev.turnout.routing.internal.config.ConfigNode;
import dev.turnout.routing.internal.config.ConfigSource;
import dev.turnout.routing.internal.config.ConfigTable;
import dev.turnout.routing.internal.config.TargetReferences;
import dev.turnout.routing.internal.price.PriceLookup;
import dev.turnout.routing.internal.price.PriceTable;
import dev.turnout.routing.internal.price.Tariff;
import dev.turnout.routing.internal.store.MemoryStore;
import dev.turnout.routing.internal.turn.Route;
import dev.turnout.routing.internal.turn.TurnFactory;
import dev.turnout.wire.internal.billing.BillingOptions;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** One route over the user's own chat models, with its sessions in memory. Safe to share between threads. */
public final class ChatModelRoute {
    private static final PriceLookup PRICES = PriceLookup.in(null);

    /** Frameworks spell these differently for each model, and a wrong spelling fails the call. */
    private static final Set<String> SET_ON_THE_MODEL =
            Set.of("max_output_tokens", "advisor_max_tokens", "advisor_temperature");

    /**
     * A chat model that the route may name.
     *
     * @param model its id at its provider, where the framework tells
     * @param price null to look it up in the built-in table
     */
    public record Model(
            String name,
            @Nullable String model,
            String provider,
            @Nullable Price price) {}

    private final Route route;
    private final TurnFactory turns;
    private final InstantSource clock;

    /** A host on the system's clock. Throws a {@link ConfigException} about the first fault in the settings. */
    public ChatModelRoute(Map<String, Object> settings, List<Model> models, Consumer<String> warnings) {
        this(settings, models, warnings, InstantSource.system(), new SecureRandom());
    }

    ChatModelRoute(
            Map<String, Object> settings,
            List<Model> models,
            Consumer<String> warnings,
            InstantSource clock,
            RandomGenerator random) {
        this.clock = clock;
        this.turns = new TurnFactory(new MemoryStore(clock), clock, random);
        Map<String, ChatModelTarget> targets = new LinkedHashMap<>();
        models.forEach(model -> targets.put(model.name(), target(model)));
        Map<String, Object> named = new LinkedHashMap<>(settings);
        named.putIfAbsent("id", "auto");
        ConfigNode.Mapping keys = (ConfigNode.Mapping) ConfigNode.of(named);
        rejectModelSettings(keys);
        ConfigTable table = ConfigTable.of(keys, ConfigSource.inCode(warnings));
        ClassLoader plugins = Objects.requireNonNullElse(
                Thread.currentThread().getContextClassLoader(), ChatModelRoute.class.getClassLoader());
        Map<String, RouteType> types = new TreeMap<>(Route.types(plugins));
        types.putAll(Route.types(ChatModelRoute.class.getClassLoader()));
        this.route = Route.read(table, types, new TargetReferences(targets, Map.of()));
        table.rejectUnknownKeys();
    }

    /** Reads the keys of a target's {@code price} table. */
    public static Price price(String target, Map<String, ?> keys, String provider) {
        return PriceTable.read(target, keys, new ConfigSource("price", "settings", Path.of(""), warning -> {}))
                .complete(null, provider.equals("anthropic"));
    }

    /** The names of the targets that may answer. */
    public List<String> answerers() {
        return route.targets().stream().map(Target::name).toList();
    }

    /**
     * Begins a turn, which its caller must then run.
     *
     * @param starter starts a call and returns at once
     * @param receipts gets the receipt once, when every call has ended
     */
    public <E, R> ChatModelTurn<E, R> begin(
            FrameworkRequest asked, Consumer<ChatModelCall<E, R>> starter, Consumer<Receipt> receipts) {
        return new ChatModelTurn<>(turns, route, asked, starter, receipts);
    }

    private ChatModelTarget target(Model given) {
        String model = given.model() == null || given.model().isBlank() ? given.name() : given.model();
        Price listed = PRICES.guess(given.provider(), model)
                .flatMap(listing -> listing.at(clock.instant()))
                .orElse(null);
        Price own = given.price() == null ? null : PriceTable.withCacheRatios(given.price(), listed);
        Tariff tariff =
                new Tariff(model, false, own, BillingOptions.NONE, name -> PRICES.find("", given.provider(), name));
        return new ChatModelTarget(given.name(), model, given.provider(), tariff, clock);
    }

    private static void rejectModelSettings(ConfigNode.Mapping table) {
        table.entries().forEach((key, value) -> {
            if (SET_ON_THE_MODEL.contains(key)) {
                throw new ConfigException(
                        "route: " + key + ": your chat models keep their own settings; set this on the model");
            }
            if (value instanceof ConfigNode.Mapping inner) {
                rejectModelSettings(inner);
            }
        });
    }
}
