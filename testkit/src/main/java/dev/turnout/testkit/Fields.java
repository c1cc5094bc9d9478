package dev.turnout.testkit;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** The table of fields that each kind of object may have. */
final class Fields {
    private static final Map<String, Set<String>> KNOWN = load();

    private Fields() {}

    static boolean lists(String kind) {
        return KNOWN.containsKey(kind);
    }

    /** The first field of the object that none of these kinds has. */
    static Optional<String> unknown(JsonNode object, String... kinds) {
        return object.propertyNames().stream()
                .filter(name -> Arrays.stream(kinds)
                        .noneMatch(kind -> KNOWN.getOrDefault(kind, Set.of()).contains(name)))
                .findFirst();
    }

    private static Map<String, Set<String>> load() {
        Properties table = new Properties();
        try (InputStream in = Objects.requireNonNull(Fields.class.getResourceAsStream("fields.properties"))) {
            table.load(in);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Map<String, Set<String>> known = new HashMap<>();
        table.forEach((kind, names) -> known.put((String) kind, Set.of(((String) names).split(" +"))));
        return Map.copyOf(known);
    }
}
