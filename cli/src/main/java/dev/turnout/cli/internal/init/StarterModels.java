package dev.turnout.cli.internal.init;

import dev.turnout.wire.internal.model.ModelTable;
import dev.turnout.wire.internal.model.Vendor;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The models that {@code init} chooses at a vendor, which it can set up from the key alone.
 *
 * @param strong null when the vendor is only a source of cheap models
 * @param strictSchemas whether its judge can be held to a JSON Schema
 */
record StarterModels(
        String name,
        Vendor vendor,
        String weak,
        String judge,
        @Nullable String strong,
        boolean strictSchemas) {

    /** The strong model comes from the first that has a key, and the weak one and the judge from the last. */
    static final List<StarterModels> ALL = ModelTable.section("init")
            .valueStream()
            .map(row -> new StarterModels(
                    row.required("name").asString(),
                    Vendor.withId(row.required("vendor").asString()).orElseThrow(),
                    row.required("weak").asString(),
                    row.required("judge").asString(),
                    row.has("strong") ? row.path("strong").asString() : null,
                    row.required("strict_schemas").asBoolean()))
            .toList();

    /** The variable that holds the vendor's key. */
    Optional<String> variableIn(Map<String, String> environment) {
        return vendor.variables().stream()
                .filter(name -> !environment.getOrDefault(name, "").isBlank())
                .findFirst();
    }
}
