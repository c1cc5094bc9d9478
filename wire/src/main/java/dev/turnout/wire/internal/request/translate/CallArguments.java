package dev.turnout.wire.internal.request.translate;

import dev.turnout.wire.internal.request.json.Node;

/** The arguments of a past call. A model that was cut short leaves text that providers refuse to read back. */
public final class CallArguments {
    private CallArguments() {}

    public static boolean areObject(String arguments) {
        return Node.embedded(arguments).isObject();
    }

    /** The arguments as an object, wrapped in one if they are anything else. */
    public static Node object(String arguments, Changes changes) {
        Node object = arguments.isBlank() ? Node.object() : Node.embedded(arguments);
        if (object.isObject()) {
            return object;
        }
        changes.add("wrapped a past call's arguments: they are not a JSON object");
        return Node.object().put("malformed_arguments", arguments);
    }
}
