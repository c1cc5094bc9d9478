package dev.turnout.delegation.internal.route;

import dev.turnout.delegation.internal.settings.Profile;
import dev.turnout.engine.internal.config.ModelTarget;
import dev.turnout.engine.internal.config.RouteConfig;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where an agent's turns go, ready for the engine.
 *
 * @param backend the delegation backend that chose it
 * @param label the option's or profile's name
 * @param permittedAs the route that a key must be allowed to use, of which {@code routeConfig} may be a part
 * @param legs the first choice and then its fallbacks; for a route of the routes file, its targets
 * @param agentContext what this agent's own children inherit
 * @param notes what was asked for and is not done, such as a fallback without a key
 */
public record ChildRoute(
        String backend,
        @Nullable String label,
        RouteConfig routeConfig,
        RouteConfig permittedAs,
        List<Leg> legs,
        AgentContext agentContext,
        List<String> notes) {

    /**
     * One target, and what it is asked for.
     *
     * @param effort null for the provider's default
     * @param tier {@code normal}, {@code fast} or {@code ultrafast}
     */
    public record Leg(ModelTarget target, @Nullable String effort, String tier) {}

    /** The leg that a turn's receipt names by its label; the first when no turn has been answered. */
    public Leg leg(@Nullable String target) {
        return legs.stream()
                .filter(leg -> leg.target().name().equals(target))
                .findFirst()
                .orElse(legs.getFirst());
    }

    /** Whose skills, terminal policy and secrets the agent has: the launcher's, unless {@link AgentContext#borrowed}. */
    public Profile profile() {
        return agentContext.profile();
    }

    /** The persona for the system prompt. A child has one only from a profile that it was routed to. */
    public String soul() {
        return agentContext.borrowed() ? profile().soul() : "";
    }
}
