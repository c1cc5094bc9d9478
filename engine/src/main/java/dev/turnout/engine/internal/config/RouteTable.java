package dev.turnout.engine.internal.config;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Finds the route for a model name: by its id, else by the alias that spells out most of the name. */
public final class RouteTable {
    private record Alias(List<String> literals, RouteConfig routeConfig) {
        int length() {
            return literals.stream().mapToInt(String::length).sum() + (literals.size() == 1 ? 1 : 0);
        }

        /** Each {@code *} between two literals stands for any text. */
        boolean matches(String name) {
            if (literals.size() == 1) {
                return name.equals(literals.getFirst());
            }
            int at = name.startsWith(literals.getFirst()) ? literals.getFirst().length() : -1;
            for (String literal : literals.subList(1, literals.size() - 1)) {
                int found = at < 0 ? -1 : name.indexOf(literal, at);
                at = found < 0 ? -1 : found + literal.length();
            }
            return at >= 0 && name.substring(at).endsWith(literals.getLast());
        }
    }

    private final Map<String, RouteConfig> byId = new TreeMap<>();
    private final List<Alias> aliases;

    RouteTable(Collection<RouteConfig> routeConfigs) {
        routeConfigs.forEach(routeConfig -> byId.put(routeConfig.id(), routeConfig));
        aliases = routeConfigs.stream()
                .flatMap(routeConfig -> routeConfig.aliases().stream()
                        .map(alias -> new Alias(List.of(alias.split("\\*", -1)), routeConfig)))
                .sorted(Comparator.comparingInt(Alias::length).reversed())
                .toList();
    }

    public Optional<RouteConfig> find(String model) {
        return Optional.ofNullable(byId.get(model))
                .or(() -> aliases.stream()
                        .filter(alias -> alias.matches(model))
                        .map(Alias::routeConfig)
                        .findFirst());
    }

    /** A route, and the name of the one of its targets that must answer. */
    public record Forced(RouteConfig route, String target) {}

    /** What a name of the form {@code ROUTE:TARGET} means, unless a route has that very id. */
    public Optional<Forced> forced(String model) {
        return model.indexOf(':') < 0 || byId.containsKey(model)
                ? Optional.empty()
                : byId.values().stream()
                        .flatMap(route -> route.answerers().stream()
                                .filter(target -> model.equals(route.id() + ":" + target.name()))
                                .map(target -> new Forced(route, target.name())))
                        .findFirst();
    }

    /** Every route, in the order of their ids. */
    public List<RouteConfig> all() {
        return List.copyOf(byId.values());
    }
}
