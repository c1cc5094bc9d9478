package dev.turnout.wire.internal.json;

import dev.turnout.wire.internal.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.POJONode;

/** Reads JSON in which any field may be absent, null or of the wrong type, and grows strings in linear time. */
public final class JsonFields {
    private static final Pattern IDENTIFIER = Pattern.compile("[A-Za-z][\\w.-]{0,79}");

    private JsonFields() {}

    /** A field's string, or else "". */
    public static String text(JsonNode node, String field) {
        JsonNode value = node.path(field);
        return value.isString() ? value.stringValue() : "";
    }

    /** The first of the fields that holds any text, or else "". */
    public static String firstText(JsonNode node, String... fields) {
        for (String field : fields) {
            String text = text(node, field);
            if (!text.isEmpty()) {
                return text;
            }
        }
        return "";
    }

    /** A field that ought to hold JSON as a string, but in which some servers put the JSON itself. */
    public static String jsonText(JsonNode node, String field) {
        JsonNode value = node.path(field);
        return value.isContainer() ? value.toString() : text(node, field);
    }

    /** A field's whole number, or else -1. */
    public static int index(JsonNode node, String field) {
        JsonNode value = node.path(field);
        return value.isInt() && value.intValue() >= 0 ? value.intValue() : -1;
    }

    /** The objects in a field's array. */
    public static List<ObjectNode> objects(JsonNode node, String field) {
        if (!(node.path(field) instanceof ArrayNode array)) {
            return List.of();
        }
        List<ObjectNode> objects = new ArrayList<>(array.size());
        for (JsonNode element : array) {
            if (element instanceof ObjectNode object) {
                objects.add(object);
            }
        }
        return objects;
    }

    /** A field's object, which is put there if the field holds anything else. */
    public static ObjectNode child(ObjectNode node, String field) {
        return node.path(field) instanceof ObjectNode child ? child : node.putObject(field);
    }

    /** A field's array, which is put there if the field holds anything else. */
    public static ArrayNode array(ObjectNode node, String field) {
        return node.path(field) instanceof ArrayNode array ? array : node.putArray(field);
    }

    /** A copy that shares its values with the original. */
    public static ObjectNode copy(ObjectNode node) {
        return Json.object().setAll(node);
    }

    public static ObjectNode typed(String type) {
        return Json.object().put("type", type);
    }

    /** Gives a field a string if it has none. */
    public static void fill(ObjectNode node, String field, String value) {
        if (text(node, field).isEmpty()) {
            node.put(field, value);
        }
    }

    /** Gives a field a number if it has none. */
    public static void fill(ObjectNode node, String field, long value) {
        if (!node.path(field).isNumber()) {
            node.put(field, value);
        }
    }

    /** Copies fields over, except that a null replaces nothing. */
    public static void update(ObjectNode target, JsonNode source) {
        for (Map.Entry<String, JsonNode> field : source.properties()) {
            if (!field.getValue().isNull() || !target.has(field.getKey())) {
                target.set(field.getKey(), field.getValue());
            }
        }
    }

    /** Lengthens a string field. It then holds a builder, which is written as a string but is not read as one. */
    @SuppressWarnings("UnnecessaryStringBuilder")
    public static void append(ObjectNode node, String field, String more) {
        if (node.path(field) instanceof POJONode held && held.getPojo() instanceof StringBuilder builder) {
            builder.append(more);
        } else {
            node.putPOJO(field, new StringBuilder(text(node, field) + more));
        }
    }

    /** Whether a value says anything: it is not absent, null or empty. */
    public static boolean present(JsonNode value) {
        if (value.isString()) {
            return !value.stringValue().isEmpty();
        }
        return value.isContainer() ? !value.isEmpty() : !value.isNull() && !value.isMissingNode();
    }

    /** Whether a provider's word is safe to repeat in an event name, an error code or a receipt. */
    public static boolean isIdentifier(String word) {
        return IDENTIFIER.matcher(word).matches();
    }
}
