package dev.turnout.lab.internal.replay;

import dev.turnout.engine.internal.config.RouteConfig;
import dev.turnout.engine.internal.config.RoutesConfig;
import dev.turnout.engine.internal.config.RoutesFile;
import dev.turnout.engine.internal.config.Secret;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.Settings;
import dev.turnout.routing.Target;
import dev.turnout.routing.internal.config.ConfigTable;
import dev.turnout.routing.internal.turn.Route;
import dev.turnout.wire.internal.Digest;
import dev.turnout.wire.internal.Json;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The route under test, and the settings from which a sweep makes its variants. */
final class RouteUnderTest {
    private static final String UNSET = "unset-";
    private static final Map<Side, List<String>> ROLE_KEYS = Map.of(
            Side.WEAK, List.of("weak_target", "efficient_target"),
            Side.STRONG, List.of("strong_target", "capable_target"));

    private final ConfigTable file;
    private final List<String> place;
    private final Function<ConfigTable, Route> reader;
    private final JsonNode settings;
    private final Route route;
    private final @Nullable RoutesConfig config;

    private RouteUnderTest(
            ConfigTable file,
            List<String> place,
            Function<ConfigTable, Route> reader,
            Route route,
            @Nullable RoutesConfig config) {
        this.file = file;
        this.place = place;
        this.reader = reader;
        this.route = asDecided(route);
        this.config = config;
        JsonNode table = Json.MAPPER.valueToTree(file.plain());
        for (String key : place) {
            table = table.path(key);
        }
        this.settings = table;
    }

    /** A route of the user's. Only its judges are ever called, so no other key need be set. */
    static RouteUnderTest of(RoutesFile given, @Nullable String id) {
        Map<String, String> environment = new HashMap<>(given.environment());
        for (String name : given.secretVariables()) {
            if (environment.getOrDefault(name, "").isBlank()) {
                environment.put(name, UNSET + Digest.of(name));
            }
        }
        RoutesFile routes = new RoutesFile(given.path(), environment, given.plugins(), given.clock());
        RoutesConfig config = routes.load();
        Route route = chosen(config, id, given.path());
        ConfigTable file = routes.settings();
        String name = file.table("routes").keys().stream()
                .filter(key -> file.table("routes").table(key).get("id").name().equals(route.id()))
                .findFirst()
                .orElseThrow();
        Function<ConfigTable, Route> reader = table -> chosen(routes.load(table), route.id(), given.path());
        return new RouteUnderTest(file, List.of("routes", name), reader, route, config);
    }

    /** The judged route that fits a recording: escalation where there are replies to judge, else a classifier. */
    static RouteUnderTest standard(RecordingSummary survey, RecordedPrices prices) {
        boolean escalation = survey.multiTurn() && survey.withoutReplies() == 0;
        Map<String, Object> keys = new LinkedHashMap<>(
                escalation
                        ? Map.of("id", "escalation", "escalation", Map.of())
                        : Map.of("id", "capability", "base_threshold", 0.5, "classify_trigger", "new_session"));
        keys.put("type", "llm_classifier");
        keys.putAll(Map.of("weak_target", "weak", "strong_target", "strong", "classifier_target", "judge"));
        List<OfflineHost.Named> targets = List.of(
                new OfflineHost.Named("weak", survey.weak(), Optional.ofNullable(prices.of(survey.weak()))),
                new OfflineHost.Named("strong", survey.strong(), Optional.ofNullable(prices.of(survey.strong()))),
                new OfflineHost.Named("judge", "judge", Optional.empty()));
        Function<ConfigTable, Route> reader = changed -> OfflineHost.route(changed, targets);
        ConfigTable table = OfflineHost.table(keys);
        return new RouteUnderTest(table, List.of(), reader, reader.apply(table), null);
    }

    static boolean unset(Secret key) {
        return key.value().equals(UNSET + Digest.of(key.source()));
    }

    Route route() {
        return route;
    }

    /** Null for the standard route. */
    @Nullable
    RoutesConfig config() {
        return config;
    }

    /** The route's own table. */
    JsonNode settings() {
        return settings;
    }

    @Nullable
    Path catalogue() {
        return file.get("prices").optional().map(Settings.Value::path).orElse(null);
    }

    /** The route with one number changed, under a path from its own table. */
    Route with(List<String> key, BigDecimal value) {
        boolean whole = value.stripTrailingZeros().scale() <= 0;
        List<String> path = Stream.concat(place.stream(), key.stream()).toList();
        return asDecided(reader.apply(file.with(path, whole ? (Object) value.longValue() : value)));
    }

    /** Which recorded model plays each target: by the target's model, else its role in the route, else its name. */
    Map<String, Side> sides(RecordingSummary survey) {
        List<BiFunction<Target, Side, Boolean>> rules = List.of(
                (target, side) -> target.model().equalsIgnoreCase(survey.model(side)),
                (target, side) -> Objects.requireNonNull(ROLE_KEYS.get(side)).stream()
                        .anyMatch(key -> settings.findValuesAsString(key).contains(target.name())),
                (target, side) -> target.name().equalsIgnoreCase(side.id()));
        Map<String, Side> sides = new LinkedHashMap<>();
        for (BiFunction<Target, Side, Boolean> rule : rules) {
            // A model that an earlier rule has cast plays no second target.
            for (Side side : Stream.of(Side.values())
                    .filter(side -> !sides.containsValue(side))
                    .toList()) {
                route.targets().stream()
                        .filter(target -> rule.apply(target, side))
                        .forEach(target -> sides.putIfAbsent(target.name(), side));
            }
        }
        return sides;
    }

    /** A shadowed route is replayed for what it decides. */
    private static Route asDecided(Route route) {
        return new Route(
                route.id(), route.backend(), route.router(), route.targets(), route.consulted(), List.of(), null);
    }

    private static Route chosen(RoutesConfig config, @Nullable String id, Path file) {
        List<Route> routes =
                config.routes().all().stream().map(RouteConfig::route).toList();
        return routes.stream()
                .filter(route -> id == null ? routes.size() == 1 : route.id().equals(id))
                .findFirst()
                .orElseThrow(() -> new ConfigException(file
                        + (id == null ? " has several routes" : " has no route " + id) + "; pass --route with one of "
                        + routes.stream().map(Route::id).collect(Collectors.joining(", "))));
    }
}
