package dev.turnout.routing.internal.config;

import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A value in a settings file, and the line it stands on: 0 for one made in code. */
public sealed interface ConfigNode {
    int line();

    /** A string, a boolean, a {@link Long}, a {@link BigDecimal}, or something that no setting accepts. */
    record Scalar(Object value, int line) implements ConfigNode {}

    record Sequence(List<ConfigNode> items, int line) implements ConfigNode {}

    record Mapping(Map<String, ConfigNode> entries, int line) implements ConfigNode {}

    /** Wraps maps, lists and scalars. */
    static ConfigNode of(Object value) {
        return switch (value) {
            case Map<?, ?> map -> {
                Map<String, ConfigNode> entries = new LinkedHashMap<>();
                map.forEach((key, item) -> entries.put(String.valueOf(key), of(item)));
                yield new Mapping(entries, 0);
            }
            case List<?> list -> new Sequence(list.stream().map(ConfigNode::of).toList(), 0);
            default -> scalar(value, 0);
        };
    }

    static ConfigNode scalar(Object value, int line) {
        return switch (value) {
            case Integer whole -> new Scalar(whole.longValue(), line);
            case Double real when Double.isFinite(real) -> new Scalar(BigDecimal.valueOf(real), line);
            default -> new Scalar(value, line);
        };
    }

    /** This value as maps, lists and scalars. */
    default Object plain() {
        return switch (this) {
            case Scalar scalar -> scalar.value();
            case Sequence sequence ->
                sequence.items().stream().map(ConfigNode::plain).toList();
            case Mapping mapping -> {
                Map<String, Object> entries = new LinkedHashMap<>();
                mapping.entries().forEach((key, item) -> entries.put(key, item.plain()));
                yield entries;
            }
        };
    }
}
