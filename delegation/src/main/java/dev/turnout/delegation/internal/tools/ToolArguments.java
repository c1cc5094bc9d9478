package dev.turnout.delegation.internal.tools;

import dev.turnout.wire.Part;
import dev.turnout.wire.Tool;
import dev.turnout.wire.internal.Json;
import java.util.Collection;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** A call's arguments. Models write null for "not given" and put numbers in quotes, so both are understood. */
record ToolArguments(JsonNode json) {
    static ToolArguments of(Part.ToolCall call) {
        try {
            JsonNode json = call.arguments().isBlank() ? Json.object() : Json.MAPPER.readTree(call.arguments());
            if (!json.isObject()) {
                throw new ToolFailure("the arguments must be a JSON object");
            }
            return new ToolArguments(json);
        } catch (JacksonException e) {
            throw new ToolFailure("the arguments are not valid JSON: " + e.getOriginalMessage());
        }
    }

    /** An argument that was silently ignored would let the model believe in something that did not happen. */
    void allowOnly(Tool tool) {
        Collection<String> known =
                Json.MAPPER.readTree(tool.schema()).path("properties").propertyNames();
        for (String name : json.propertyNames()) {
            if (json.hasNonNull(name) && !known.contains(name)) {
                throw new ToolFailure(tool.name() + " has no argument `" + name + "`; it takes " + known);
            }
        }
    }

    String string(String name) {
        if (!json.path(name).isString()) {
            throw new ToolFailure("`" + name + "` must be given, as a string");
        }
        return json.path(name).asString();
    }

    String stringOr(String name, String fallback) {
        return json.hasNonNull(name) && !string(name).isEmpty() ? string(name) : fallback;
    }

    int positiveOr(String name, int fallback) {
        int value = json.hasNonNull(name) ? json.path(name).asInt(0) : fallback;
        if (value < 1) {
            throw new ToolFailure("`" + name + "` must be a whole number of at least 1");
        }
        return value;
    }

    boolean flag(String name) {
        return json.path(name).asBoolean(false);
    }
}
