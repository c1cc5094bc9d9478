package dev.turnout.routing.internal.price;

import dev.turnout.routing.Receipt.CostSource;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.model.ModelTable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads a file of genai-prices. Its format cannot express some of what the built-in table knows, such as output limits
 * and the days that have peak hours, so those facts are carried over. Bad content throws an unchecked exception.
 */
public final class CatalogueFile {
    private static final List<String> CARRIED_OVER =
            List.of("context_window", "output_limit", "retires", "successor", "regions", "settings");

    private CatalogueFile() {}

    /** The file that a user names as {@code prices}. */
    public static Catalogue read(Path file) throws IOException {
        return catalogue(providers(parse(file)), file.toString(), null);
    }

    static JsonNode parse(Path file) throws IOException {
        try (InputStream json = Files.newInputStream(file)) {
            return parse(json.readNBytes(Json.MAX_BYTES + 1));
        }
    }

    static JsonNode parse(byte[] json) {
        if (json.length > Json.MAX_BYTES) {
            throw new IllegalArgumentException("it is larger than " + (Json.MAX_BYTES >> 20) + " MiB");
        }
        try {
            return Json.MAPPER.readTree(json);
        } catch (JacksonException e) {
            String place =
                    e.getLocation() == null ? "" : " at line " + e.getLocation().getLineNr();
            throw new IllegalArgumentException("it is not valid JSON" + place, e);
        }
    }

    /** Versions 1 and 2 of the format are a list of providers, and version 3 holds that list in an object. */
    static JsonNode providers(JsonNode root) {
        JsonNode providers = root.isObject() ? root.path("providers") : root;
        if (!providers.isArray()
                || !providers
                        .valueStream()
                        .allMatch(provider -> provider.path("models").isArray())) {
            throw new IllegalArgumentException("expected a list of providers, each with `models`");
        }
        return providers;
    }

    static Catalogue catalogue(JsonNode providers, String origin, @Nullable LocalDate date) {
        Map<String, JsonNode> builtIn = byId(ModelTable.section("providers"));
        ArrayNode completed = Json.MAPPER.createArrayNode();
        for (JsonNode provider : providers) {
            JsonNode known = builtIn.get(id(provider));
            completed.add(known == null ? provider : completeProvider(provider.asObject(), known.asObject()));
        }
        return new Catalogue(completed, CostSource.CATALOGUE, origin, date);
    }

    static Map<String, JsonNode> byId(JsonNode entries) {
        return entries.valueStream().collect(Collectors.toMap(CatalogueFile::id, Function.identity(), (a, b) -> a));
    }

    static String id(JsonNode entry) {
        return entry.path("id").asString("");
    }

    private static ObjectNode completeProvider(ObjectNode provider, ObjectNode known) {
        ObjectNode completed = Json.object().setAll(known).setAll(provider);
        String knownAddresses = known.path("api_pattern").asString();
        String addresses = provider.path("api_pattern").asString(knownAddresses);
        if (!addresses.equals(knownAddresses)) {
            completed.put("api_pattern", knownAddresses + "|" + addresses);
        }
        Map<String, JsonNode> knownModels = byId(known.path("models"));
        ArrayNode models = completed.putArray("models");
        for (JsonNode model : provider.path("models")) {
            ObjectNode entry = Json.object().setAll(model.asObject());
            JsonNode knownModel = knownModels.get(id(model));
            if (knownModel != null) {
                completeModel(entry, knownModel);
            } else if (known.has("new_model_regions")) {
                entry.putIfAbsent("regions", known.path("new_model_regions"));
            }
            models.add(entry);
        }
        return completed;
    }

    private static void completeModel(ObjectNode entry, JsonNode known) {
        CARRIED_OVER.stream().filter(known::has).forEach(key -> entry.putIfAbsent(key, known.path(key)));
        // The rates of the other service tiers hold only as long as the normal rates stay the same.
        if (entry.path("prices").equals(CatalogueFile::compareValues, known.path("prices"))) {
            ArrayNode variants = Json.MAPPER.createArrayNode();
            entry.path("price_variants").forEach(variants::add);
            List<JsonNode> listed = variants.findValues("when");
            known.path("price_variants")
                    .valueStream()
                    .filter(variant -> !listed.contains(variant.path("when")))
                    .forEach(variants::add);
            entry.set("price_variants", variants);
        }
    }

    private static int compareValues(JsonNode one, JsonNode other) {
        if (one.isNumber() && other.isNumber()) {
            return one.decimalValue().compareTo(other.decimalValue());
        }
        return one.equals(other) ? 0 : 1;
    }
}
