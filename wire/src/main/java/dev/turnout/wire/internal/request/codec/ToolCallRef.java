package dev.turnout.wire.internal.request.codec;

import dev.turnout.wire.internal.json.Node;
import java.util.stream.Stream;

/**
 * A call, or a result that answers one.
 *
 * @param idField the field of the node that holds the call's id
 */
public record ToolCallRef(Node node, String idField, boolean isCall) {
    /** The object that holds a call's name and arguments, which Chat nests. */
    public Node function() {
        if (node.has("function")) {
            return node.get("function");
        }
        return node.has("custom") ? node.get("custom") : node;
    }

    public String id() {
        return node.text(idField);
    }

    public String name() {
        return node.type().equals("tool_search_call")
                ? "tool_search"
                : function().text("name");
    }

    /** The arguments as JSON text. */
    public String arguments() {
        Node arguments = function()
                .get(Stream.of("input", "args")
                        .filter(function()::has)
                        .findFirst()
                        .orElse("arguments"));
        if (arguments.key().equals("input") && arguments.isString()) {
            return Node.object().put("input", arguments).json();
        }
        return arguments.isString() ? arguments.text() : arguments.json();
    }

    /** A past call's arguments as an object. A model that was cut short leaves text that providers refuse to read back. */
    public static Node asObject(String arguments, Changes changes) {
        Node object = arguments.isBlank() ? Node.object() : Node.embedded(arguments);
        if (object.isObject()) {
            return object;
        }
        changes.add("wrapped a past call's arguments: they are not a JSON object");
        return Node.object().put("malformed_arguments", arguments);
    }
}
