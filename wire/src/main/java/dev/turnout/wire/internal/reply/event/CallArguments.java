package dev.turnout.wire.internal.reply.event;

import dev.turnout.wire.internal.Json;
import tools.jackson.databind.node.ObjectNode;

/** Follows the fragments of a call's arguments, to tell when they have closed their outermost bracket. */
public final class CallArguments {
    private int depth;
    private boolean blank = true;
    private boolean quoted;
    private boolean escaped;
    private boolean closed;

    public void add(String fragment) {
        blank &= fragment.isBlank();
        for (int i = 0; i < fragment.length() && !closed; i++) {
            char c = fragment.charAt(i);
            if (escaped) {
                escaped = false;
            } else if (c == '"') {
                quoted = !quoted;
            } else if (quoted) {
                escaped = c == '\\';
            } else if (c == '{' || c == '[') {
                depth++;
            } else if (c == '}' || c == ']') {
                closed = --depth == 0;
            }
        }
    }

    public boolean blank() {
        return blank;
    }

    public boolean closed() {
        return closed;
    }

    /** The arguments that stand for a free-text tool's input. */
    public static String ofInput(String input) {
        return Json.object().put("input", input).toString();
    }

    /** A free-text tool's input. A model that ignored the wrapper has what it wrote passed on as it is. */
    public static String inputOf(String arguments) {
        ObjectNode wrapper = Nodes.parseObject(arguments);
        return wrapper != null && wrapper.path("input").isString() ? Nodes.text(wrapper, "input") : arguments;
    }
}
