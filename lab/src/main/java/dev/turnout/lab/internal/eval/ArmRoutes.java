package dev.turnout.lab.internal.eval;

import dev.turnout.engine.internal.config.ModelTarget;
import dev.turnout.engine.internal.config.RouteConfig;
import dev.turnout.engine.internal.config.RoutesConfig;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.Price;
import dev.turnout.routing.Settings;
import dev.turnout.routing.Target;
import dev.turnout.routing.internal.config.Suggestions;
import dev.turnout.routing.internal.turn.Route;
import dev.turnout.wire.internal.Digest;
import dev.turnout.wire.internal.Json;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The route under test, and what each arm calls. */
record ArmRoutes(RouteConfig route, Map<Arm, Contestant> arms) {

    /** @param file the routes file as it is written */
    static ArmRoutes of(
            RoutesConfig config,
            Settings file,
            @Nullable String routeId,
            @Nullable String weakName,
            @Nullable String strongName) {
        RouteConfig route = route(config, routeId);
        check(route);
        ModelTarget weak = weakName == null ? byPrice(route).getFirst() : named(route, "--weak", weakName);
        ModelTarget strong = strongName == null ? byPrice(route).getLast() : named(route, "--strong", strongName);
        if (weak.equals(strong)) {
            throw new ConfigException("the cheap and the strong model would both be " + weak
                    + "; name two targets with --weak and --strong");
        }
        // Targets may differ in effort alone, and a recording holds one run for each name.
        boolean distinct =
                Stream.of(weak.model(), strong.model(), route.id()).distinct().count() == 3;
        Route routed = route.route();
        String settings = Json.MAPPER
                .readTree(file.get("routes").json())
                .valueStream()
                .filter(table -> table.path("id").asString("").strip().equals(route.id()))
                .map(JsonNode::toString)
                .collect(Collectors.joining());
        Digest digest = new Digest().add(settings);
        route.everyTarget().forEach(target -> digest.add(Contestant.digest(target, file)));
        Map<Arm, Contestant> arms = new EnumMap<>(Arm.class);
        arms.put(Arm.WEAK, Contestant.alone(Arm.WEAK.word(), distinct ? weak.model() : "weak", weak, route, file));
        arms.put(
                Arm.STRONG,
                Contestant.alone(Arm.STRONG.word(), distinct ? strong.model() : "strong", strong, route, file));
        Route renamed = new Route(
                "eval-route",
                routed.backend(),
                routed.router(),
                routed.targets(),
                routed.consulted(),
                routed.fallbacks(),
                null);
        arms.put(
                Arm.ROUTE,
                new Contestant(
                        Arm.ROUTE.word(),
                        distinct ? route.id() : "route",
                        new RouteConfig(renamed, List.of("*"), route.contextWindow(), route.features()),
                        digest.finish()));
        return new ArmRoutes(route, arms);
    }

    Contestant get(Arm arm) {
        return Objects.requireNonNull(arms.get(arm));
    }

    private static RouteConfig route(RoutesConfig config, @Nullable String id) {
        List<RouteConfig> choosing = config.routes().all().stream()
                .filter(route -> route.answerers().size() > 1)
                .toList();
        List<String> ids = choosing.stream().map(RouteConfig::id).toList();
        if (choosing.isEmpty()) {
            throw new ConfigException(
                    "no route chooses between two models, so there is nothing to compare; `turnout init` writes one");
        }
        String wanted = id != null ? id : ids.size() == 1 ? ids.getFirst() : "auto";
        return choosing.stream()
                .filter(route -> route.id().equals(wanted))
                .findFirst()
                .orElseThrow(() -> new ConfigException(
                        "--route must name a route that chooses between models; " + Suggestions.remedy(wanted, ids)));
    }

    private static void check(RouteConfig route) {
        if (route.route().shadow() != null) {
            throw new ConfigException(
                    "the route " + route.id() + " always serves its shadow target; test a copy of it without `shadow`");
        }
        if (!route.forwardingClients().isEmpty()) {
            throw new ConfigException(
                    "the route " + route.id()
                            + " forwards its caller's credentials, and an experiment has none; test a copy whose clients have api_key_env");
        }
        route.everyTarget().forEach(Contestant::requirePrice);
    }

    /** Cheapest first, without targets that only stand in. */
    private static List<ModelTarget> byPrice(RouteConfig route) {
        List<Target> spares = Objects.requireNonNullElse(route.route().fallbacks(), List.of());
        List<ModelTarget> own = route.answerers().stream()
                .filter(target -> !spares.contains(target))
                .toList();
        List<ModelTarget> sorted = (own.size() > 1 ? own : route.answerers())
                .stream().sorted(Comparator.comparing(ArmRoutes::rate)).toList();
        if (rate(sorted.getFirst()).compareTo(rate(sorted.getLast())) == 0
                || sorted.stream()
                        .anyMatch(target -> target.flatRate() && target.price().isEmpty())) {
            throw new ConfigException("prices do not show which of " + sorted
                    + " is the cheap model; name them with --weak and --strong");
        }
        return sorted;
    }

    private static BigDecimal rate(ModelTarget target) {
        Price price = target.price().orElse(Price.FREE);
        return price.input().base().add(price.output().base());
    }

    private static ModelTarget named(RouteConfig route, String flag, String name) {
        List<ModelTarget> targets = route.answerers();
        return Stream.concat(
                        targets.stream().filter(target -> target.name().equals(name)),
                        targets.stream().filter(target -> target.model().equalsIgnoreCase(name)))
                .findFirst()
                .orElseThrow(() -> new ConfigException(flag + " must name a target of the route " + route.id() + "; "
                        + Suggestions.remedy(
                                name, targets.stream().map(Target::name).toList())));
    }
}
