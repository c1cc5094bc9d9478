package dev.turnout.routing.internal.turn;

import dev.turnout.routing.RouteType;
import dev.turnout.routing.Router;
import dev.turnout.routing.Settings;
import dev.turnout.routing.Target;
import dev.turnout.routing.internal.config.References;
import dev.turnout.routing.internal.config.Table;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.ServiceLoader;
import java.util.TreeMap;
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
    public static Route read(Table table, Map<String, RouteType> types, References references) {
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
}
