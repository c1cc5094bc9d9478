package dev.turnout.wire.internal;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** A tool as the client declared it, before it was renamed or reshaped for a provider. */
public record ClientTool(String name, @Nullable String namespace, Kind kind) {
    /** How the client expects to be called. */
    public enum Kind {
        FUNCTION,
        /** A free-text tool. Other formats are offered a function whose one argument, {@code input}, is that text. */
        CUSTOM,
        /** The client-run {@code tool_search} of Responses. Other formats are offered a function of that name. */
        TOOL_SEARCH
    }

    /** A free-text tool's input as the arguments of a function. */
    public static String wrapInput(String input) {
        return Json.object().put("input", input).toString();
    }

    /** The reverse. A model that ignored the wrapper has what it wrote passed on as it is. */
    public static String unwrapInput(String arguments) {
        ObjectNode wrapper = Json.parseObject(arguments);
        return wrapper != null && wrapper.path("input").isString()
                ? wrapper.path("input").stringValue()
                : arguments;
    }
}
