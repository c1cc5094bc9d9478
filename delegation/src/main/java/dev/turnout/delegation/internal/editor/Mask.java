package dev.turnout.delegation.internal.editor;

import dev.turnout.routing.ConfigException;
import dev.turnout.wire.internal.Json;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Hides keys in settings that are shown, and puts them back in settings that return. */
public final class Mask {
    public static final String HIDDEN = "********";

    private static final Pattern CREDENTIAL = Pattern.compile("(?i)(key|token|secret|password|authorization|cookie)$");
    private static final Pattern REFERENCE = Pattern.compile("(\\$\\{\\w+})?");

    private Mask() {}

    /** A copy of the value of a key, fit to be shown. */
    public static JsonNode hide(String key, JsonNode value) {
        if (value.isObject()) {
            ObjectNode copy = Json.object();
            value.properties().forEach(entry -> copy.set(entry.getKey(), hide(entry.getKey(), entry.getValue())));
            return copy;
        }
        if (value.isArray()) {
            return Json.object()
                    .arrayNode()
                    .addAll(value.valueStream().map(item -> hide(key, item)).toList());
        }
        boolean secret = CREDENTIAL.matcher(key).find()
                && !REFERENCE.matcher(value.asString("")).matches();
        return secret ? Json.object().stringNode(HIDDEN) : value;
    }

    /** The value with each mask replaced by what was saved there. A list's items pair up by name, else by position. */
    static JsonNode restore(JsonNode value, JsonNode saved) {
        if (value.isObject()) {
            ObjectNode copy = Json.object();
            value.properties()
                    .forEach(entry -> copy.set(entry.getKey(), restore(entry.getValue(), saved.path(entry.getKey()))));
            return copy;
        }
        if (value.isArray()) {
            ArrayNode copy = Json.object().arrayNode();
            for (JsonNode item : value) {
                copy.add(restore(
                        item,
                        item.has("name") ? named(saved, item.path("name").asString("")) : saved.path(copy.size())));
            }
            return copy;
        }
        if (!value.asString("").equals(HIDDEN)) {
            return value;
        }
        if (saved.isMissingNode()) {
            throw new ConfigException(
                    "a masked key stands where none is saved, as after a rename; enter the key again");
        }
        return saved;
    }

    /** The list's item of this name, or a missing node. */
    static JsonNode named(JsonNode list, String name) {
        return list.valueStream()
                .filter(item -> item.path("name").asString("").equals(name))
                .findFirst()
                .orElse(Json.MAPPER.missingNode());
    }
}
