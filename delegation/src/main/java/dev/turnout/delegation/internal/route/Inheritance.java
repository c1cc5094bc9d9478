package dev.turnout.delegation.internal.route;

import dev.turnout.delegation.backend.Placement;
import dev.turnout.delegation.backend.Placement.Field;
import dev.turnout.wire.internal.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What a child takes from its own placement, from the section {@code delegation}, and from its parent. */
final class Inheritance {
    private static final List<Field> CONNECTION = List.of(Field.PROVIDER, Field.BASE_URL, Field.API_MODE);
    private static final List<Field> KEY = List.of(Field.API_KEY, Field.KEY_ENV);
    static final List<Field> PINNING = List.of(Field.MODEL, Field.PROVIDER, Field.BASE_URL, Field.ROUTE);

    private Inheritance() {}

    /** @param shared the effort, overrides and fallback chain that hold under every backend */
    static Placement child(Placement own, Placement shared, Placement parent) {
        boolean pinned = PINNING.stream().anyMatch(own::has);
        if (own.has(Field.ROUTE) || (!pinned && parent.has(Field.ROUTE))) {
            return Placement.PARENT.with(
                    Field.ROUTE,
                    own.get(Field.ROUTE).or(() -> parent.get(Field.ROUTE)).orElseThrow());
        }
        boolean sameProvider = !own.has(Field.BASE_URL)
                && (!own.has(Field.PROVIDER) || own.get(Field.PROVIDER).equals(parent.get(Field.PROVIDER)));
        Placement child = fill(own, parent, sameProvider ? CONNECTION : List.of());
        child = fill(child, parent, sameProvider && !PlacementKeys.hasApiKey(own) ? KEY : List.of());
        child = fill(child, shared, List.of(Field.REASONING_EFFORT));
        child = fill(child, parent, List.of(Field.MODEL, Field.REASONING_EFFORT));
        child = fill(child, parent, pinned ? List.of() : List.of(Field.SERVICE_TIER, Field.PRICE))
                .with(Field.REQUEST_OVERRIDES, merged(pinned ? Placement.PARENT : parent, shared, own));
        return child.withFallbacks(own.fallbacks()
                .or(shared::fallbacks)
                .or(() -> pinned ? Optional.empty() : parent.fallbacks())
                .orElse(List.of()));
    }

    /** A profile decides all but an effort or a chain that it leaves open. */
    static Placement profile(Placement own, Placement shared, Placement parent) {
        List<Field> effort = List.of(Field.REASONING_EFFORT);
        return fill(fill(own, shared, effort), parent, effort)
                .withFallbacks(own.fallbacks().or(shared::fallbacks).orElse(List.of()));
    }

    static Placement fill(Placement placement, Placement from, List<Field> keys) {
        Placement filled = placement;
        for (Field key : keys) {
            filled = filled.has(key) ? filled : filled.with(key, from.get(key).orElse(null));
        }
        return filled;
    }

    /** Later ones win. {@code extra_body} merges one level deep. */
    private static String merged(Placement... placements) {
        ObjectNode all = Json.object();
        for (Placement placement : placements) {
            JsonNode overrides =
                    Json.MAPPER.readTree(placement.get(Field.REQUEST_OVERRIDES).orElse("{}"));
            for (Map.Entry<String, JsonNode> field : overrides.properties()) {
                if (field.getKey().equals("extra_body") && field.getValue() instanceof ObjectNode extra) {
                    all.withObjectProperty("extra_body").setAll(extra);
                } else {
                    all.set(field.getKey(), field.getValue());
                }
            }
        }
        return all.isEmpty() ? "" : all.toString();
    }
}
