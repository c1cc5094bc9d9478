package dev.turnout.testkit;

import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Short ways to write and read JSON. */
final class Json {
    static final JsonMapper MAPPER = new JsonMapper();

    private Json() {}

    /** An object from alternating names and values. */
    static ObjectNode object(@Nullable Object... pairs) {
        ObjectNode object = MAPPER.createObjectNode();
        for (int i = 0; i < pairs.length; i += 2) {
            object.set(String.valueOf(pairs[i]), node(pairs[i + 1]));
        }
        return object;
    }

    /** The field's string, or "" when it holds none. */
    static String string(JsonNode parent, String field) {
        JsonNode value = parent.path(field);
        return value.isString() ? value.stringValue() : "";
    }

    static String type(JsonNode node) {
        return string(node, "type");
    }

    /** The array's elements, or none when it is not an array. */
    static List<JsonNode> list(JsonNode array) {
        return array.isArray() ? List.copyOf(array.values()) : List.of();
    }

    private static JsonNode node(@Nullable Object value) {
        return switch (value) {
            case null -> MAPPER.nullNode();
            case JsonNode node -> node;
            case String text -> MAPPER.stringNode(text);
            case Integer number -> MAPPER.getNodeFactory().numberNode(number);
            case Long number -> MAPPER.getNodeFactory().numberNode(number);
            case Boolean flag -> MAPPER.booleanNode(flag);
            case Collection<?> items ->
                MAPPER.createArrayNode().addAll(items.stream().map(Json::node).toList());
            default -> throw new IllegalArgumentException("Not a JSON value: " + value.getClass());
        };
    }
}
