package dev.turnout.lab.internal.eval;

import dev.turnout.engine.internal.config.ModelTarget;
import dev.turnout.engine.internal.config.PricedTarget;
import dev.turnout.engine.internal.config.RouteConfig;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.Settings;
import dev.turnout.routing.internal.turn.Route;
import dev.turnout.wire.internal.Digest;
import dev.turnout.wire.internal.Json;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A model or a route that does the tasks.
 *
 * @param role its part in the experiment, such as {@code weak}, which names its runs
 * @param name the model's id, or the route's
 * @param routeConfig under an id of its own, which keeps its receipts apart from real traffic's
 * @param digest of the settings that decide how it answers
 */
record Contestant(String role, String name, RouteConfig routeConfig, String digest) {
    /** A model with no stand-in, whose answers would be counted as this model's. A command may ask for it by any name. */
    static Contestant alone(String role, String name, ModelTarget target, @Nullable RouteConfig like, Settings file) {
        return new Contestant(
                role,
                name,
                new RouteConfig(
                        Route.passthrough("eval-" + role, target, List.of(), "the experiment runs this model alone"),
                        List.of("*"),
                        like == null ? null : like.contextWindow(),
                        like == null ? Map.of() : like.features()),
                digest(target, file));
    }

    static String digest(PricedTarget target, Settings file) {
        return Digest.of(
                target.name(),
                target.model(),
                Json.MAPPER
                        .readTree(file.get("targets").json())
                        .path(target.name())
                        .toString());
    }

    static void requirePrice(PricedTarget target) {
        if (target.price().isEmpty() && !target.free()) {
            throw new ConfigException(
                    "the target %s (%s) has no known price, so no spending cap could hold; set its price in the routes file"
                            .formatted(target.name(), target.model()));
        }
    }
}
