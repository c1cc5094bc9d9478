package dev.turnout.engine.internal.config;

import dev.turnout.routing.Settings;
import dev.turnout.routing.Target;
import dev.turnout.routing.internal.turn.Route;
import dev.turnout.wire.internal.request.codec.Destination;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The rules that span several entries of a routes file. Statistics and the selected-model header know a target only
 * by its model id, so that id has to mean one thing.
 */
final class RoutesValidator {
    private RoutesValidator() {}

    static void checkTargets(Collection<ModelTarget> targets, Settings table) {
        Map<List<String>, ModelTarget> seen = new HashMap<>();
        for (ModelTarget target : targets) {
            ModelTarget twin = seen.putIfAbsent(List.of(target.provider(), target.model()), target);
            if (twin == null) {
                continue;
            }
            String same = "has the same id and client as target `" + twin.name() + "`";
            if (bodySettings(twin.answering()).equals(bodySettings(target.answering()))) {
                table.warn(target.name(), same + ", so statistics count them as one");
            }
        }
    }

    static void checkRoute(RouteConfig routeConfig, Settings table) {
        Route route = routeConfig.route();
        List<Target> standIns = Objects.requireNonNullElse(route.fallbacks(), List.of());
        Map<String, Target> byModel = new HashMap<>();
        for (Target target : routeConfig.everyTarget()) {
            Target twin = standIns.contains(target) ? null : byModel.putIfAbsent(target.model(), target);
            if (twin != null && !twin.provider().equals(target.provider())) {
                throw table.error(
                        "id",
                        "targets `%s` and `%s` reach the model %s through different clients; keep one, or list the other under fallbacks"
                                .formatted(twin.name(), target.name(), target.model()));
            }
        }
        checkCredentialFamilies(routeConfig.forwardingClients(), table);
    }

    /** A caller's key is for one vendor, and must not be forwarded to another. */
    private static void checkCredentialFamilies(List<Provider> forwarding, Settings table) {
        long families = forwarding.stream()
                .map(client -> client.protocol().keyHeader().vendor())
                .distinct()
                .count();
        long origins = forwarding.stream()
                .map(client -> client.baseUrl().resolve("/"))
                .distinct()
                .count();
        if (families > 1 && origins > 1) {
            throw table.error(
                    "id",
                    "forward_auth would send one caller's key to both Anthropic and OpenAI clients " + forwarding
                            + "; give one of them api_key_env instead");
        }
    }

    private static List<Object> bodySettings(Destination destination) {
        return List.of(
                destination.extraBody(), destination.omitFields(), String.valueOf(destination.reasoningEffort()));
    }
}
