package dev.turnout.wire.internal.request.codec;

import dev.turnout.wire.internal.WireException;
import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.json.SafeNames;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Fits JSON Schemas to a vendor's strict mode. Keywords are told from properties of the same name by their place. */
public final class Schemas {
    private static final List<String> SCHEMA_MAPS = List.of("properties", "patternProperties", "$defs", "definitions");
    private static final List<String> SCHEMA_LISTS = List.of("anyOf", "allOf", "oneOf", "prefixItems", "items");
    private static final List<String> SCHEMAS = List.of("items", "additionalProperties", "not", "if", "then", "else");

    private static final List<String> CLAUDE_REFUSES = List.of(
            "minimum",
            "maximum",
            "exclusiveMinimum",
            "exclusiveMaximum",
            "multipleOf",
            "minLength",
            "maxLength",
            "maxItems",
            "uniqueItems");

    private Schemas() {}

    public static Node parse(String schema, String owner) {
        Node node = Node.embedded(schema);
        if (!node.isObject()) {
            throw new WireException("The schema of " + SafeNames.shown(owner)
                    + " is not a JSON object, or nests too deep. Give a JSON Schema such as {\"type\": \"object\"}.");
        }
        return node;
    }

    /** Makes a schema one that the target can enforce, and tells whether it now can. */
    public static boolean fitStrict(Node schema, Recipient target) {
        List<Node> all = new ArrayList<>();
        collect(schema, all);
        if (target.has(Quirk.CLAUDE)) {
            all.forEach(each -> fitClaude(each, target.changes()));
        } else if (target.has(Quirk.OPENAI) && !all.stream().allMatch(Schemas::isClosed)) {
            target.changes().add("dropped strict: this model needs every property required and no others allowed");
            return false;
        }
        return true;
    }

    /**
     * Anthropic and OpenAI refuse a tool whose arguments are alternatives. The branches' properties are offered side by
     * side instead, and the description says how they combine.
     */
    public static void flattenTop(Node schema, Changes changes) {
        for (String keyword : List.of("anyOf", "oneOf", "allOf")) {
            Node branches = schema.get(keyword);
            if (!branches.present()) {
                continue;
            }
            Map<String, Node> properties = new LinkedHashMap<>();
            Stream.concat(Stream.of(schema), branches.elements().stream())
                    .flatMap(branch -> branch.get("properties").members().stream())
                    .forEach(property -> properties.putIfAbsent(property.key(), property));
            String rule = "The arguments must satisfy " + keyword + ": " + branches.json();
            schema.put("properties", Node.object(properties))
                    .put("description", (schema.text("description") + "\n" + rule).strip())
                    .remove(keyword);
            changes.add("described a tool's top-level " + keyword + " in words: this provider refuses it");
        }
    }

    private static void fitClaude(Node schema, Changes changes) {
        String reason = "this model cannot enforce that schema keyword";
        CLAUDE_REFUSES.forEach(keyword -> changes.drop(schema, keyword, reason));
        if (schema.get("minItems").number() > 1) {
            changes.drop(schema, "minItems", reason);
        }
        if (describesObject(schema) && !schema.has("additionalProperties")) {
            schema.put("additionalProperties", false);
            changes.add("set additionalProperties to false: this model enforces only closed schemas");
        }
    }

    private static boolean isClosed(Node schema) {
        Set<String> required =
                schema.get("required").elements().stream().map(Node::text).collect(Collectors.toSet());
        return !describesObject(schema)
                || (schema.get("additionalProperties").isFalse()
                        && schema.get("properties").members().stream().allMatch(p -> required.contains(p.key())));
    }

    private static boolean describesObject(Node schema) {
        return schema.type().equals("object") || schema.has("properties");
    }

    private static void collect(Node schema, List<Node> all) {
        if (schema.isObject()) {
            all.add(schema);
            SCHEMA_MAPS.forEach(key -> schema.get(key).members().forEach(inner -> collect(inner, all)));
            SCHEMA_LISTS.forEach(key -> schema.get(key).elements().forEach(inner -> collect(inner, all)));
            SCHEMAS.forEach(key -> collect(schema.get(key), all));
        }
    }
}
