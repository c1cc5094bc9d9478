package dev.turnout.wire.internal.request.translate;

import dev.turnout.wire.Format;
import dev.turnout.wire.internal.request.json.Expect;
import dev.turnout.wire.internal.request.json.Node;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Whether a model may, must or must not call tools, and whether several at once. */
record ToolChoice(Mode mode, @Nullable String name, boolean serial) {
    enum Mode {
        UNSTATED,
        AUTO,
        NONE,
        REQUIRED
    }

    /** Carries a client's choice into a translated body whose tools are already written. */
    static void carry(Node client, Node body, Target target, ToolNames names) {
        ToolChoice choice = read(client, body, target, names);
        if (choice.name != null ? !names.declares(choice.name) : choice.mode == Mode.REQUIRED && !body.has("tools")) {
            throw target.cannotTake(
                    "a tool_choice that forces a tool which the client does not define",
                    "Name one of the request's own functions, or route it to a target of the client's format");
        }
        if (!body.has("tools")) {
            return; // Providers refuse a choice among no tools.
        }
        if (target.format() == Format.ANTHROPIC_MESSAGES) {
            choice.writeMessages(body);
        } else {
            choice.writeOpenAi(body, target.format());
        }
    }

    private static ToolChoice read(Node client, Node body, Target target, ToolNames names) {
        Node choice = client.get("tool_choice");
        boolean serial = client.get("parallel_tool_calls").isFalse()
                || choice.get("disable_parallel_tool_use").isTrue();
        if (!choice.present()) {
            return new ToolChoice(Mode.UNSTATED, null, serial);
        }
        return switch (choice.isString() ? choice.text() : choice.type()) {
            case "auto" -> new ToolChoice(Mode.AUTO, null, serial);
            case "none" -> new ToolChoice(Mode.NONE, null, serial);
            case "required", "any" -> new ToolChoice(Mode.REQUIRED, null, serial);
            case "allowed_tools" -> {
                Node allowed = choice.has("allowed_tools") ? choice.get("allowed_tools") : choice;
                keepOnly(allowed.get("tools"), body, names);
                target.changes().add("offered only the allowed_tools");
                yield new ToolChoice(allowed.text("mode").equals("required") ? Mode.REQUIRED : Mode.AUTO, null, serial);
            }
            default -> {
                Expect.that(choice, choice.isObject(), "auto, none, required, or an object that names a tool");
                yield new ToolChoice(Mode.REQUIRED, named(choice, names), serial);
            }
        };
    }

    private static void keepOnly(Node allowed, Node body, ToolNames names) {
        Set<String> kept =
                Expect.objects(allowed).stream().map(tool -> named(tool, names)).collect(Collectors.toSet());
        for (Node tool : body.get("tools").elements()) {
            if (!kept.contains(definition(tool).text("name"))) {
                tool.remove();
            }
        }
        if (body.get("tools").elements().isEmpty()) {
            body.remove("tools");
        }
    }

    private static String named(Node reference, ToolNames names) {
        return names.upstream(definition(reference).text("name"), reference.textOrNull("namespace"));
    }

    private static Node definition(Node tool) {
        return tool.has(tool.type()) ? tool.get(tool.type()) : tool;
    }

    private void writeMessages(Node body) {
        if (mode == Mode.UNSTATED && !serial) {
            return;
        }
        Node choice = Node.typed(
                switch (mode) {
                    case UNSTATED, AUTO -> "auto";
                    case NONE -> "none";
                    case REQUIRED -> name == null ? "any" : "tool";
                });
        choice.put("name", name);
        if (serial && mode != Mode.NONE) {
            choice.put("disable_parallel_tool_use", true);
        }
        body.put("tool_choice", choice);
    }

    private void writeOpenAi(Node body, Format format) {
        if (name != null) {
            Node choice = Node.typed("function");
            (format == Format.OPENAI_CHAT ? choice.objectAt("function") : choice).put("name", name);
            body.put("tool_choice", choice);
        } else if (mode != Mode.UNSTATED) {
            body.put("tool_choice", mode.name().toLowerCase(Locale.ROOT));
        }
        if (serial) {
            body.put("parallel_tool_calls", false);
        }
    }
}
