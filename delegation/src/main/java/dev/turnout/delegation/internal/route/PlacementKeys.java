package dev.turnout.delegation.internal.route;

import dev.turnout.delegation.backend.Placement;
import dev.turnout.delegation.backend.Placement.Field;
import dev.turnout.delegation.backend.RefusedException;
import dev.turnout.delegation.internal.settings.SecretFields;
import dev.turnout.wire.internal.Json;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The keys that a placement holds or names, those among its request overrides included. */
final class PlacementKeys {
    private PlacementKeys() {}

    static boolean hasApiKey(Placement placement) {
        return placement.has(Field.API_KEY) || placement.has(Field.KEY_ENV);
    }

    static boolean hasAny(Placement placement) {
        return hasApiKey(placement) || !inOverrides(placement).isEmpty();
    }

    /** The names of the overrides that count as keys, such as {@code extra_headers.X-Proxy-Auth}. */
    static List<String> inOverrides(Placement placement) {
        return SecretFields.in(overrides(placement)).keySet().stream()
                .map(path -> String.join(".", path))
                .toList();
    }

    static Placement withoutSecretOverrides(Placement placement) {
        JsonNode overrides = overrides(placement);
        SecretFields.in(overrides).keySet().forEach(path -> remove(overrides, path));
        return placement.with(Field.REQUEST_OVERRIDES, overrides.isEmpty() ? null : overrides.toString());
    }

    /**
     * A placement from the launcher's file, for an agent of another profile. It brings none of the launcher's keys, and
     * cannot call for one of the profile's to be sent to an address that the profile never named.
     */
    static Placement forAnotherProfile(Placement placement) {
        Placement bare =
                withoutSecretOverrides(placement).with(Field.API_KEY, null).with(Field.KEY_ENV, null);
        if (bare.has(Field.BASE_URL) && bare.has(Field.PROVIDER)) {
            bare = withoutProvider(bare);
        }
        return placement.fallbacks().isEmpty()
                ? bare
                : bare.withFallbacks(placement.fallbacks().get().stream()
                        .map(PlacementKeys::forAnotherProfile)
                        .toList());
    }

    /** The same endpoint, still spoken to in the provider's format. */
    private static Placement withoutProvider(Placement placement) {
        try {
            return placement
                    .with(Field.API_MODE, ModelEndpoint.apiMode(placement))
                    .with(Field.PROVIDER, null);
        } catch (RefusedException invalid) {
            // It is refused with this reason when it is used, before any key is looked up.
            return placement;
        }
    }

    /** A secret that stands in a list takes the whole list with it. */
    private static void remove(JsonNode table, List<String> path) {
        JsonNode value = table.path(path.getFirst());
        if (value.isObject()) {
            remove(value, path.subList(1, path.size()));
        } else if (table instanceof ObjectNode fields) {
            fields.remove(path.getFirst());
        }
    }

    private static JsonNode overrides(Placement placement) {
        return Json.MAPPER.readTree(placement.get(Field.REQUEST_OVERRIDES).orElse("{}"));
    }
}
