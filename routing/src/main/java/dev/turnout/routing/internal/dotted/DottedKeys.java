package dev.turnout.routing.internal.dotted;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Builds settings in code, as immutable maps within maps. */
public final class DottedKeys {
    private DottedKeys() {}

    /** A copy with one more key, whose dots lead into tables. */
    public static Map<String, Object> put(Map<?, ?> table, String key, Object value) {
        return put(table, List.of(key.split("\\.", -1)), Objects.requireNonNull(value, key));
    }

    public static Map<String, Object> put(Map<?, ?> table, List<String> path, Object value) {
        Map<String, Object> copy = new LinkedHashMap<>();
        table.forEach((name, item) -> copy.put(String.valueOf(name), item));
        Map<?, ?> inner = copy.get(path.getFirst()) instanceof Map<?, ?> found ? found : Map.of();
        copy.put(path.getFirst(), path.size() == 1 ? value : put(inner, path.subList(1, path.size()), value));
        return Collections.unmodifiableMap(copy);
    }
}
