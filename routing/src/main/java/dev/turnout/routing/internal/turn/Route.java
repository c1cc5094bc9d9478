package dev.turnout.routing.internal.turn;

import dev.turnout.routing.Outcome;
import dev.turnout.routing.RouteType;
import dev.turnout.routing.Router;
import dev.turnout.routing.Settings;
import dev.turnout.routing.Target;
import dev.turnout.routing.internal.config.ConfigTable;
import dev.turnout.routing.internal.config.TargetReferences;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A router under a name.
 *
 * @param backend what the receipt calls the strategy
 * @param targets every target that may answer, stand-ins included
 * @param consulted its judges and decision targets
 * @param fallbacks null to leave the choice of stand-ins to the router
 */
public record Route(
        String id,
        String backend,
        Router router,
        List<Target> targets,
        List<Target> consulted,
        @Nullable List<Target> fallbacks,
        @Nullable Target shadow) {

    /** The route types that a class loader offers, by name. */
    public static Map<String, RouteType> types(ClassLoader loader) {
        Map<String, RouteType> types = new TreeMap<>();
        ServiceLoader.load(RouteType.class, loader).forEach(type -> types.putIfAbsent(type.name(), type));
        return types;
    }

    /** Reads the keys that every host understands, and has the route's type read its own. */
    public static Route read(ConfigTable table, Map<String, RouteType> types, TargetReferences references) {
        table.naming(references);
        String id = table.get("id").name();
        String name = table.get("type").oneOf(types.keySet().toArray(String[]::new));
        RouteType type = Objects.requireNonNull(types.get(name));
        Router router = type.create(table);
        List<Target> fallbacks = table.get("fallbacks")
                .optional()
                .map(names -> names.list().stream().map(Settings.Value::target).toList())
                .orElse(null);
        Target shadow =
                table.get("shadow").optional().map(Settings.Value::target).orElse(null);
        return new Route(
                id, type.backend(table), router, references.answering(), references.consulted(), fallbacks, shadow);
    }

    /** A route that always sends to one target, for the reason given. */
    public static Route passthrough(String id, Target target, List<? extends Target> fallbacks, String reason) {
        Outcome outcome = Outcome.send(target, reason);
        return new Route(
                id,
                "passthrough",
                turn -> outcome,
                Stream.<Target>concat(Stream.of(target), fallbacks.stream()).toList(),
                List.of(),
                List.copyOf(fallbacks),
                null);
    }
}
