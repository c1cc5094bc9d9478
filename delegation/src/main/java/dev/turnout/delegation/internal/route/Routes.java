package dev.turnout.delegation.internal.route;

import dev.turnout.delegation.backend.Placement.Field;
import dev.turnout.delegation.backend.RefusedException;
import dev.turnout.engine.internal.config.ModelFacts;
import dev.turnout.engine.internal.config.ModelTarget;
import dev.turnout.engine.internal.config.RouteConfig;
import dev.turnout.engine.internal.config.RoutesConfig;
import dev.turnout.routing.internal.config.Suggestions;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The routes file, as delegation uses it: for its routes, and for what it knows about prices and connections. */
record Routes(RoutesConfig config) {

    /** The route for an agent that names no model: {@code auto}, or the only one. */
    Optional<RouteConfig> obvious() {
        List<RouteConfig> all = config.routes().all();
        return all.stream()
                .filter(route -> all.size() == 1 || route.id().equals("auto"))
                .findFirst();
    }

    ChildRoute route(String backend, @Nullable String label, AgentContext agentContext) throws RefusedException {
        String name = agentContext.placement().get(Field.ROUTE).orElseThrow();
        List<String> known = config.routes().all().stream().map(RouteConfig::id).toList();
        RouteConfig routeConfig = config.routes()
                .find(name)
                .orElseThrow(() -> new RefusedException(
                        "the routes file has no route `" + name + "`; " + Suggestions.remedy(name, known)));
        if (routeConfig.answerers().isEmpty()
                || !routeConfig.forwardingClients().isEmpty()) {
            throw new RefusedException("the route `" + name + "` has no model with a key of its own, which an agent"
                    + " needs; name a route whose clients have no forward_auth");
        }
        List<ChildRoute.Leg> legs = routeConfig.answerers().stream()
                .map(target -> new ChildRoute.Leg(
                        target,
                        target.answering().reasoningEffort(),
                        ServiceTier.in(target.answering().extraBody()).word()))
                .toList();
        return new ChildRoute(backend, label, routeConfig, routeConfig, legs, agentContext, List.of());
    }

    /** Those of the first target that is the same model on the same host. */
    ModelFacts factsOf(ModelEndpoint endpoint) {
        return config.targets().values().stream()
                .filter(target -> target.model().equals(endpoint.model())
                        && target.vendor().equalsIgnoreCase(endpoint.baseUrl().getRawAuthority()))
                .findFirst()
                .map(ModelTarget::facts)
                .orElse(ModelFacts.NONE);
    }
}
