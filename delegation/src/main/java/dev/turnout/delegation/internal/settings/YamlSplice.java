package dev.turnout.delegation.internal.settings;

import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.session.Digest;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import tools.jackson.databind.JsonNode;

/**
 * Changes YAML text until it means a given value, one difference at a time, and touches nothing else. Dumping a parsed
 * tree would respace and requote the user's whole file. The result is read again after every splice, so a layout that
 * cannot be edited gives an error and never a wrong file.
 */
final class YamlSplice {
    private static final int MAX_SPLICES = 5000;

    private final String text;

    private YamlSplice(String text) {
        this.text = text;
    }

    static String rewrite(String original, String name, JsonNode wanted) {
        String text = original.isEmpty() || original.endsWith("\n") ? original : original + "\n";
        Set<String> seen = new HashSet<>();
        try {
            while (seen.add(Digest.of(text)) && seen.size() < MAX_SPLICES) {
                JsonNode now = YamlText.json(YamlText.read(text, name).plain());
                if (now.equals(wanted)) {
                    return text;
                }
                Node root = YamlText.syntax(text, name).orElse(null);
                text = root instanceof MappingNode
                        ? new YamlSplice(text).change(root, null, now, wanted)
                        : text + YamlOutput.block(wanted, 0);
            }
        } catch (ConfigException e) {
            throw new ConfigException(cannot(name), e);
        }
        throw new ConfigException(cannot(name));
    }

    private static String cannot(String name) {
        return name + ": this edit would disturb other values or comments, as it can with anchors or values in"
                + " brackets; make it in an editor";
    }

    /** The text with the first difference at or below this node removed. The key is null for a list's item. */
    private String change(Node node, @Nullable Node key, JsonNode now, JsonNode wanted) {
        if (node instanceof MappingNode table && isBlock(node) && wanted.isObject() && !wanted.isEmpty()) {
            return changeTable(table, now, wanted);
        }
        if (node instanceof SequenceNode list && isBlock(node) && wanted.isArray() && !wanted.isEmpty()) {
            return changeList(list.getValue(), now, wanted);
        }
        if (key != null && isBlock(node)) {
            return splice(lineStart(start(node)), nextLine(end(node)), "");
        }
        if (key != null && YamlOutput.isBlock(wanted) && now.isEmpty()) {
            int after = nextLine(end(node));
            String rest = text.substring(end(node), after);
            return splice(text.indexOf(':', end(key)) + 1, after, rest + YamlOutput.block(wanted, column(key) + 2));
        }
        return node instanceof ScalarNode && !wanted.isContainer()
                ? replace(node, YamlOutput.inline(wanted))
                : changeFlow(node, now, wanted);
    }

    /** Between brackets, a changed value is replaced alone; a new or removed one has its brackets written anew. */
    private String changeFlow(Node node, JsonNode now, JsonNode wanted) {
        if (node instanceof MappingNode table
                && !isBlock(node)
                && wanted.isObject()
                && Set.copyOf(now.propertyNames()).equals(Set.copyOf(wanted.propertyNames()))) {
            for (NodeTuple entry : table.getValue()) {
                String name = ((ScalarNode) entry.getKeyNode()).getValue();
                if (!now.path(name).equals(wanted.path(name))) {
                    return changeFlow(entry.getValueNode(), now.path(name), wanted.path(name));
                }
            }
        }
        if (node instanceof SequenceNode list && !isBlock(node) && wanted.isArray() && now.size() == wanted.size()) {
            for (int i = 0; i < now.size(); i++) {
                if (!now.get(i).equals(wanted.get(i))) {
                    return changeFlow(list.getValue().get(i), now.get(i), wanted.get(i));
                }
            }
        }
        return replace(node, YamlOutput.flow(wanted));
    }

    private String replace(Node node, String value) {
        String old = text.substring(start(node), end(node));
        if (!(node instanceof ScalarNode) && !isBlock(node) && old.contains("\n") && old.contains(" #")) {
            return text;
        }
        return splice(start(node), end(node), (old.isEmpty() ? " " : "") + value);
    }

    private String changeTable(MappingNode table, JsonNode now, JsonNode wanted) {
        Map<String, NodeTuple> entries = new LinkedHashMap<>();
        table.getValue().forEach(entry -> entries.put(((ScalarNode) entry.getKeyNode()).getValue(), entry));
        for (Map.Entry<String, JsonNode> want : wanted.properties()) {
            NodeTuple entry = entries.get(want.getKey());
            if (entry == null) {
                int indent = column(table.getValue().getFirst().getKeyNode());
                return insert(nextLine(end(table)), YamlOutput.entry(want.getKey(), want.getValue(), indent));
            }
            if (!want.getValue().equals(now.path(want.getKey()))) {
                return change(entry.getValueNode(), entry.getKeyNode(), now.path(want.getKey()), want.getValue());
            }
        }
        return entries.entrySet().stream()
                .filter(entry -> now.has(entry.getKey()) && !wanted.has(entry.getKey()))
                .findFirst()
                .map(entry -> remove(entry.getValue()))
                .orElse(text);
    }

    private String remove(NodeTuple entry) {
        int from = start(entry.getKeyNode());
        int to = nextLine(end(entry.getValueNode()));
        // The first key of a list's item shares its line with the dash, which has to stay.
        return text.substring(lineStart(from), from).isBlank()
                ? splice(lineStart(from), to, "")
                : splice(from - 1, to, "\n");
    }

    /** An item is known by its name where it has one, so that its comments stay with it when a neighbour goes. */
    private String changeList(List<Node> items, JsonNode now, JsonNode wanted) {
        int at = 0;
        while (at < now.size() && now.get(at).equals(wanted.path(at))) {
            at++;
        }
        int first = dash(items.getFirst());
        int indent = first - lineStart(first);
        if (at == now.size()) {
            return insert(nextLine(end(items.getLast())), YamlOutput.item(wanted.get(at), indent));
        }
        Node item = items.get(at);
        boolean same = identity(now.get(at)).equals(identity(wanted.path(at)));
        if (now.size() > wanted.size() && !same) {
            return splice(lineStart(dash(item)), nextLine(end(item)), "");
        }
        if (now.size() < wanted.size() && !same) {
            return insert(lineStart(dash(item)), YamlOutput.item(wanted.get(at), indent));
        }
        return change(item, null, now.get(at), wanted.get(at));
    }

    private static JsonNode identity(JsonNode item) {
        return item.has("name") ? item.get("name") : item;
    }

    private static boolean isBlock(Node node) {
        return (node instanceof MappingNode table && table.getFlowStyle() == FlowStyle.BLOCK)
                || (node instanceof SequenceNode list && list.getFlowStyle() == FlowStyle.BLOCK);
    }

    private int dash(Node item) {
        int line = lineStart(start(item));
        while (line > 0 && !text.substring(line, nextLine(line)).strip().startsWith("-")) {
            line = lineStart(line - 1);
        }
        return text.indexOf('-', line);
    }

    private int start(Node node) {
        return offset(node.getStartMark());
    }

    /** The end of the last value in a node. The parser's own end of a block lies past the comments that follow it. */
    private int end(Node node) {
        if (node instanceof MappingNode table && isBlock(node)) {
            return end(table.getValue().getLast().getValueNode());
        }
        if (node instanceof SequenceNode list && isBlock(node)) {
            return end(list.getValue().getLast());
        }
        return start(node)
                + text.substring(start(node), offset(node.getEndMark()))
                        .stripTrailing()
                        .length();
    }

    private static int column(Node node) {
        return node.getStartMark().orElseThrow().getColumn();
    }

    private int offset(Optional<Mark> mark) {
        return text.offsetByCodePoints(0, mark.orElseThrow().getIndex());
    }

    private int lineStart(int at) {
        return text.lastIndexOf('\n', at - 1) + 1;
    }

    private int nextLine(int at) {
        int end = text.indexOf('\n', at);
        return end < 0 ? text.length() : end + 1;
    }

    private String insert(int at, String lines) {
        return splice(at, at, lines);
    }

    private String splice(int from, int to, String replacement) {
        return text.substring(0, from) + replacement + text.substring(to);
    }
}
