package dev.turnout.wire.internal.request.translate;

import dev.turnout.wire.Format;
import dev.turnout.wire.internal.ClientTool;
import dev.turnout.wire.internal.request.json.Expect;
import dev.turnout.wire.internal.request.json.Node;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A tool that a client's body declares, found without decoding its schema.
 *
 * @param node the object that holds its name, description and schema
 * @param tool null for a tool that the provider defines
 * @param preface its namespace's description, on the namespace's first tool
 */
public record Declaration(Node node, @Nullable ClientTool tool, String preface) {
    static final String TOOL_SEARCH = "tool_search";

    /** A namespace is repeated for each of its tools, so a long one would multiply the work. */
    private static final int LONGEST_NAMESPACE = 256;

    /** The declarations in {@code tools}, then those that Responses items add along the history. */
    public static List<Declaration> all(Format format, Node body) {
        List<Declaration> found = new ArrayList<>();
        collect(body.get("tools"), null, "", found);
        if (format == Format.OPENAI_RESPONSES) {
            for (Node item : body.get("input").elements()) {
                if (item.get("tools").isArray() && !item.type().equals("mcp_list_tools")) {
                    collect(item.get("tools"), null, "", found);
                }
            }
        }
        return found;
    }

    private static void collect(Node tools, @Nullable String namespace, String description, List<Declaration> found) {
        String preface = description;
        for (Node entry : Expect.objects(tools)) {
            String type = entry.type();
            if (type.equals("namespace")) {
                Node name = entry.get("name");
                Expect.that(
                        name,
                        name.text().length() <= LONGEST_NAMESPACE,
                        "at most " + LONGEST_NAMESPACE + " characters");
                collect(entry.get("tools"), Expect.name(name), entry.text("description"), found);
                continue;
            }
            // Chat nests the definition under its type. Messages calls its ordinary tools "custom".
            String nesting = type.isEmpty() ? "function" : type;
            Node node = entry.get(nesting).isObject() ? entry.get(nesting) : entry;
            ClientTool.Kind kind = switch (type) {
                case "", "function" -> ClientTool.Kind.FUNCTION;
                case "custom" -> node.has("input_schema") ? ClientTool.Kind.FUNCTION : ClientTool.Kind.CUSTOM;
                case TOOL_SEARCH -> runsOnClient(entry) ? ClientTool.Kind.TOOL_SEARCH : null;
                default -> null;
            };
            if (kind == null) {
                found.add(new Declaration(entry, null, ""));
                continue;
            }
            String name = kind == ClientTool.Kind.TOOL_SEARCH ? TOOL_SEARCH : Expect.name(node.get("name"));
            found.add(new Declaration(node, new ClientTool(name, namespace, kind), preface));
            preface = "";
        }
    }

    static boolean runsOnClient(Node toolSearch) {
        return toolSearch.text("execution").equals("client");
    }
}
