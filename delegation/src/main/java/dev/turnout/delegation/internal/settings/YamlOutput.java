package dev.turnout.delegation.internal.settings;

import dev.turnout.wire.internal.Json;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Writes values as YAML. Whatever is not plainly a word or a sentence is written as JSON, which YAML includes. */
public final class YamlOutput {
    private static final Pattern PLAIN = Pattern.compile("[\\p{L}/][\\p{L}\\d _./@()+,;:'-]*+");
    private static final Pattern AMBIGUOUS = Pattern.compile("(?i)^(true|false|null|yes|no|on|off|y|n)$|: |[: ]$");

    private YamlOutput() {}

    /** The value as whole lines. */
    public static String block(JsonNode value, int indent) {
        if (!isBlock(value)) {
            return " ".repeat(indent) + inline(value) + "\n";
        }
        StringBuilder lines = new StringBuilder();
        if (value.isArray()) {
            value.forEach(item -> lines.append(item(item, indent)));
        } else {
            value.properties().forEach(entry -> lines.append(entry(entry.getKey(), entry.getValue(), indent)));
        }
        return lines.toString();
    }

    static String entry(String key, JsonNode value, int indent) {
        String start = " ".repeat(indent) + inline(Json.object().stringNode(key)) + ":";
        return isBlock(value) ? start + "\n" + block(value, indent + 2) : start + " " + inline(value) + "\n";
    }

    static String item(JsonNode value, int indent) {
        return " ".repeat(indent) + "- " + block(value, indent + 2).substring(indent + 2);
    }

    static String inline(JsonNode value) {
        boolean plain = value.isString()
                && PLAIN.matcher(value.stringValue()).matches()
                && !AMBIGUOUS.matcher(value.stringValue()).find();
        return plain ? value.stringValue() : value.toString();
    }

    /** The value on one line, as it may stand between brackets. */
    static String flow(JsonNode value) {
        if (value.isArray()) {
            return value.valueStream().map(YamlOutput::flow).collect(Collectors.joining(", ", "[", "]"));
        }
        if (value.isObject()) {
            return value.propertyStream()
                    .map(entry -> flow(Json.object().stringNode(entry.getKey())) + ": " + flow(entry.getValue()))
                    .collect(Collectors.joining(", ", "{", "}"));
        }
        return value.isString() && value.stringValue().contains(",") ? value.toString() : inline(value);
    }

    static boolean isBlock(JsonNode value) {
        return value.isContainer() && !value.isEmpty();
    }
}
