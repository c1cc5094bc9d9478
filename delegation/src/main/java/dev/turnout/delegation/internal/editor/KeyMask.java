package dev.turnout.delegation.internal.editor;

import dev.turnout.delegation.internal.settings.SecretFields;
import dev.turnout.wire.internal.Json;
import java.util.List;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Hides keys in settings that are shown. */
public final class KeyMask {
    public static final String HIDDEN = "********";

    private static final Pattern REFERENCE = Pattern.compile("(\\$\\{\\w+})?");

    private KeyMask() {}

    /** A copy of the value under these keys of {@code config.yaml}, fit to be shown. */
    public static JsonNode hide(List<String> path, JsonNode value) {
        if (value.isObject()) {
            ObjectNode copy = Json.object();
            value.properties()
                    .forEach(field ->
                            copy.set(field.getKey(), hide(SecretFields.below(path, field.getKey()), field.getValue())));
            return copy;
        }
        if (value.isArray()) {
            return Json.object()
                    .arrayNode()
                    .addAll(value.valueStream().map(item -> hide(path, item)).toList());
        }
        return hides(path, value) ? Json.object().stringNode(HIDDEN) : value;
    }

    /** The name of a variable is shown, although the key that it holds is not. */
    static boolean hides(List<String> path, JsonNode value) {
        return SecretFields.isSecret(path)
                && !REFERENCE.matcher(value.asString("")).matches();
    }
}
