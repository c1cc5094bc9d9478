package dev.turnout.delegation.internal.route;

import dev.turnout.delegation.backend.Placement.Field;
import dev.turnout.delegation.backend.RefusedException;
import dev.turnout.engine.internal.config.Config;
import dev.turnout.engine.internal.config.Offering;
import dev.turnout.engine.internal.config.RoutesFile;
import dev.turnout.routing.Settings;
import dev.turnout.routing.internal.config.Spelling;
import dev.turnout.wire.internal.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The routes file, as delegation uses it: for its routes, and for what it knows about prices and connections. */
final class Routes {
    private final Config config;
    private final ObjectNode shared = Json.object();
    private final JsonNode targets;

    Routes(RoutesFile file) {
        this.config = file.load();
        Settings table = file.settings();
        for (String key : List.of("prices", "ca_file")) {
            table.get(key)
                    .optional()
                    .ifPresent(value -> shared.put(key, value.path().toString()));
        }
        table.get("proxy").optional().ifPresent(value -> shared.put("proxy", value.string()));
        this.targets = Json.MAPPER.readTree(table.get("targets").json());
    }

    Config config() {
        return config;
    }

    /** The route for an agent that names no model: {@code auto}, or the only one. */
    Optional<Offering> obvious() {
        List<Offering> all = config.routes().all();
        return all.stream()
                .filter(route -> all.size() == 1 || route.id().equals("auto"))
                .findFirst();
    }

    ChildRoute route(String backend, @Nullable String label, Seat seat) throws RefusedException {
        String name = seat.placement().get(Field.ROUTE).orElseThrow();
        List<String> known = config.routes().all().stream().map(Offering::id).toList();
        Offering offering = config.routes()
                .find(name)
                .orElseThrow(() -> new RefusedException(
                        "the routes file has no route `" + name + "`; " + Spelling.remedy(name, known)));
        if (offering.answerers().isEmpty() || !offering.forwardingClients().isEmpty()) {
            throw new RefusedException("the route `" + name + "` has no model with a key of its own, which an agent"
                    + " needs; name a route whose clients have no forward_auth");
        }
        List<ChildRoute.Leg> legs = offering.answerers().stream()
                .map(target -> new ChildRoute.Leg(
                        target,
                        target.answering().reasoningEffort(),
                        Tier.in(target.answering().extraBody()).word()))
                .toList();
        return new ChildRoute(backend, label, offering, offering, legs, seat, List.of());
    }

    /** Copies the price catalogue, the proxy and the certificates. */
    void copyShared(ObjectNode file) {
        file.setAll(shared);
    }

    /** Copies these keys of the first target that is the same model on the same host. */
    void copyFacts(Endpoint endpoint, List<String> keys, ObjectNode into) {
        config.targets().values().stream()
                .filter(target -> target.model().equals(endpoint.model())
                        && target.vendor().equalsIgnoreCase(endpoint.baseUrl().getRawAuthority()))
                .findFirst()
                .ifPresent(twin -> into.setAll(
                        ((ObjectNode) targets.get(twin.name())).deepCopy().retain(keys)));
    }

    /** A tree as maps, lists and scalars, with its decimals exact. */
    static Object plain(JsonNode tree) {
        if (tree.isObject()) {
            Map<String, Object> entries = new LinkedHashMap<>();
            tree.properties().forEach(entry -> entries.put(entry.getKey(), plain(entry.getValue())));
            return entries;
        }
        if (tree.isArray()) {
            return tree.valueStream().map(Routes::plain).toList();
        }
        if (tree.isNumber()) {
            return tree.numberValue();
        }
        return tree.isString() ? tree.stringValue() : tree.isBoolean() ? (Object) tree.booleanValue() : tree;
    }
}
