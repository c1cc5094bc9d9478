package dev.turnout.delegation.internal.route;

import dev.turnout.engine.internal.config.ModelTarget;
import dev.turnout.engine.internal.config.RouteConfig;
import dev.turnout.routing.Price;
import dev.turnout.routing.Target;
import dev.turnout.routing.internal.turn.Route;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The models that a checked task climbs, cheapest first.
 *
 * @param rungs from the task's own upwards
 * @param first the ladder's lowest rung, on which a test is written. For a task that is not on the ladder, its own
 */
public record Ladder(List<ChildRoute> rungs, ChildRoute first) {
    public static Ladder of(List<ChildRoute> rungs) {
        return new Ladder(rungs, rungs.getFirst());
    }

    /** The cheapest and the dearest target of a route of the routes file, each by itself. */
    static Ladder ofTargets(ChildRoute route) {
        RouteConfig routeConfig = route.routeConfig();
        List<Target> spares = Objects.requireNonNullElse(routeConfig.route().fallbacks(), List.of());
        List<ChildRoute.Leg> own = route.legs().stream()
                .filter(leg -> !spares.contains(leg.target()))
                .toList();
        // The names settle it where prices cannot, as for a model without one.
        List<ChildRoute.Leg> sorted = (own.isEmpty() ? route.legs() : own)
                .stream()
                        .sorted(Comparator.comparing((ChildRoute.Leg leg) -> Map.of("weak", -1, "strong", 1)
                                        .getOrDefault(leg.target().name(), 0))
                                .thenComparing(leg -> rate(leg.target())))
                        .toList();
        return of(Stream.of(sorted.getFirst(), sorted.getLast())
                .distinct()
                .map(leg -> alone(leg, route))
                .toList());
    }

    /** What it takes to compare targets by price. One without a price counts as free. */
    static BigDecimal rate(Target target) {
        Price price = target.price().orElse(Price.FREE);
        return price.input().base().add(price.output().base());
    }

    private static ChildRoute alone(ChildRoute.Leg leg, ChildRoute route) {
        ModelTarget target = leg.target();
        Route pinned =
                Route.passthrough(target.name(), target, List.of(), "this rung of the ladder runs this model alone");
        RouteConfig routeConfig = new RouteConfig(
                pinned,
                List.of(),
                route.routeConfig().contextWindow(),
                route.routeConfig().features());
        return new ChildRoute(
                route.backend(),
                target.name(),
                routeConfig,
                route.routeConfig(),
                List.of(leg),
                route.agentContext(),
                List.of());
    }
}
