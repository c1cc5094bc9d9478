package dev.turnout.routing.internal.price;

import dev.turnout.routing.ConfigException;
import dev.turnout.routing.Receipt.CostSource;
import dev.turnout.routing.internal.io.AtomicFiles;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.model.ModelTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** The catalogue that {@code turnout models update} keeps in Turnout's home. */
public final class PriceUpdate {
    /** The current catalogue, as the documentation of genai-prices gives its address. */
    public static final String UPSTREAM =
            "https://raw.githubusercontent.com/pydantic/genai-prices/refs/heads/main/prices/new_data/v3/data.json";

    /** The catalogue has no date, but it hardly ever loses a model. One that lacks many of ours is older or partial. */
    private static final double MOST_MISSING = 0.05;

    private record Loaded(Path file, FileTime modified, Catalogue catalogue) {}

    /** Every delegated task reads the prices, and parsing megabytes each time would slow it. */
    private static volatile @Nullable Loaded last;

    private PriceUpdate() {}

    public static Path file(Path home) {
        return home.resolve("prices.json");
    }

    /** The stored catalogue, if there is one. Throws a {@link ConfigException} if it cannot be read. */
    static Optional<Catalogue> load(Path home) {
        try {
            Path file = file(home);
            FileTime modified = Files.getLastModifiedTime(file);
            Loaded known = last;
            if (known == null || !known.file().equals(file) || !known.modified().equals(modified)) {
                known = new Loaded(file, modified, catalogue(CatalogueFile.parse(file)));
                last = known;
            }
            return Optional.of(known.catalogue());
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException | RuntimeException e) {
            throw new ConfigException(
                    file(home) + " cannot be read as prices; run `turnout models update` again, or delete the file", e);
        }
    }

    /**
     * Checks every entry of a catalogue, and only then replaces the stored one.
     *
     * @throws IllegalArgumentException if the catalogue is not fit to use, with the reason
     */
    public static Catalogue store(Path home, byte[] json, String origin, LocalDate today) throws IOException {
        JsonNode providers = CatalogueFile.providers(CatalogueFile.parse(json));
        providers.forEach(PriceUpdate::check);
        requireComplete(providers);
        ObjectNode stored =
                Json.object().put("version", 1).put("fetched", today.toString()).put("from", origin);
        Catalogue catalogue = catalogue(stored.set("providers", providers));
        AtomicFiles.write(file(home), Json.MAPPER.writeValueAsBytes(stored));
        return catalogue;
    }

    private static Catalogue catalogue(JsonNode stored) {
        return CatalogueFile.catalogue(
                CatalogueFile.providers(stored),
                stored.required("from").asString(),
                LocalDate.parse(stored.required("fetched").asString()));
    }

    private static void check(JsonNode provider) {
        Catalogue none = new Catalogue(MissingNode.getInstance(), CostSource.CATALOGUE, "", null);
        String name = CatalogueFile.id(provider);
        try {
            List<JsonNode> patterns = Stream.of("api_pattern", "proxied_models", "regex")
                    .flatMap(key -> provider.findValues(key).stream())
                    .toList();
            patterns.forEach(pattern -> Pattern.compile(pattern.asString()));
            for (JsonNode model : provider.path("models")) {
                name = CatalogueFile.id(provider) + "/" + CatalogueFile.id(model);
                if (new Listing(none, provider, model, "", null).id().isEmpty()) {
                    throw new IllegalArgumentException("a model needs an `id`");
                }
            }
        } catch (RuntimeException e) {
            throw new IllegalArgumentException("its entry for " + name + " is wrong: " + e.getMessage(), e);
        }
    }

    private static void requireComplete(JsonNode providers) {
        Map<String, JsonNode> offered = CatalogueFile.byId(providers);
        int known = 0;
        int missing = 0;
        for (JsonNode provider : ModelTable.section("providers")) {
            JsonNode same = offered.getOrDefault(CatalogueFile.id(provider), MissingNode.getInstance());
            Set<String> ids = CatalogueFile.byId(same.path("models")).keySet();
            for (JsonNode model : provider.path("models")) {
                if (!model.has("source")) {
                    known++;
                    missing += ids.contains(CatalogueFile.id(model)) ? 0 : 1;
                }
            }
        }
        if (missing > known * MOST_MISSING) {
            throw new IllegalArgumentException(
                    "it lacks %d of the %d models that this release took from genai-prices,".formatted(missing, known)
                            + " so it is older than the built-in table or only a part. To use it all the same, name it as"
                            + " `prices` in the routes file");
        }
    }
}
