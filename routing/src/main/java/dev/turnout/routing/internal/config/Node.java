package dev.turnout.routing.internal.config;

import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A value in a settings file, and the line it stands on: 0 for one made in code. */
public sealed interface Node {
    int line();

    /** A string, a boolean, a {@link Long}, a {@link BigDecimal}, or something that no setting accepts. */
    record Scalar(Object value, int line) implements Node {}

    record Sequence(List<Node> items, int line) implements Node {}

    record Mapping(Map<String, Node> entries, int line) implements Node {}

    /** Wraps maps, lists and scalars. */
    static Node of(Object value) {
        return switch (value) {
            case Map<?, ?> map -> {
                Map<String, Node> entries = new LinkedHashMap<>();
                map.forEach((key, item) -> entries.put(String.valueOf(key), of(item)));
                yield new Mapping(entries, 0);
            }
            case List<?> list -> new Sequence(list.stream().map(Node::of).toList(), 0);
            default -> scalar(value, 0);
        };
    }

    static Node scalar(Object value, int line) {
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
            case Sequence sequence -> sequence.items().stream().map(Node::plain).toList();
            case Mapping mapping -> {
                Map<String, Object> entries = new LinkedHashMap<>();
                mapping.entries().forEach((key, item) -> entries.put(key, item.plain()));
                yield entries;
            }
        };
    }
}
