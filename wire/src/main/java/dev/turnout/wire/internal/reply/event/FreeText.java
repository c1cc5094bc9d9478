package dev.turnout.wire.internal.reply.event;

import dev.turnout.wire.internal.Json;
import tools.jackson.databind.node.ObjectNode;

/** A free-text tool's input, which formats that have only functions carry as the argument {@code input}. */
public final class FreeText {
    private FreeText() {}

    public static String arguments(String input) {
        return Json.object().put("input", input).toString();
    }

    /** A model that ignored the wrapper has what it wrote passed on as it is. */
    public static String input(String arguments) {
        ObjectNode wrapper = Nodes.parseObject(arguments);
        return wrapper != null && wrapper.path("input").isString() ? Nodes.text(wrapper, "input") : arguments;
    }
}
