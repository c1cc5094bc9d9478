package dev.turnout.delegation.internal.settings;

import static dev.turnout.delegation.internal.settings.YamlSource.column;
import static dev.turnout.delegation.internal.settings.YamlSource.isBlock;

import dev.turnout.routing.ConfigException;
import dev.turnout.wire.internal.Digest;
import dev.turnout.wire.internal.Json;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import tools.jackson.databind.JsonNode;

/**
 * Changes YAML text until it means a given value, one difference at a time, and touches nothing else. Dumping a parsed
 * tree would respace and requote the user's whole file. The result is read again after every splice, so a layout that
 * cannot be edited gives an error and never a wrong file. The items of lists must already be in their places, which
 * {@link YamlLists} sees to.
 */
final class YamlSplice {
    private static final int MAX_SPLICES = 5000;

    private final YamlSource source;
    private final String text;

    private YamlSplice(String text) {
        this.source = new YamlSource(text);
        this.text = text;
    }

    static String rewrite(String original, String name, JsonNode wanted) {
        String text = original;
        Set<String> seen = new HashSet<>();
        try {
            while (seen.add(Digest.of(text)) && seen.size() < MAX_SPLICES) {
                JsonNode now = YamlText.json(YamlText.read(text, name).plain());
                if (now.equals(wanted)) {
                    return text;
                }
                Node root = YamlText.syntax(text, name).orElse(null);
                text = root instanceof MappingNode
                        ? new YamlSplice(text).change(root, null, now, wanted, false)
                        : text + YamlOutput.block(wanted, 0);
            }
        } catch (ConfigException e) {
            throw cannotEdit(name);
        }
        throw cannotEdit(name);
    }

    static ConfigException cannotEdit(String name) {
        return new ConfigException(name + ": this edit would disturb other values or comments, as it can with anchors"
                + " or values in brackets; make it in an editor");
    }

    /** The text with the first difference at or below this node removed. The key is null for a list's item. */
    private String change(Node node, @Nullable Node key, JsonNode now, JsonNode wanted, boolean inBrackets) {
        if (key != null && source.start(node) < source.start(key)) {
            // An alias: the text to change would be that of its anchor, which other settings share.
            return text;
        }
        if (node instanceof MappingNode table
                && !table.getValue().isEmpty()
                && wanted.isObject()
                && !wanted.isEmpty()) {
            return changeTable(table, now, wanted);
        }
        if (node instanceof SequenceNode list && wanted.isArray() && now.size() == wanted.size()) {
            int at = 0;
            while (now.get(at).equals(wanted.get(at))) {
                at++;
            }
            return change(list.getValue().get(at), null, now.get(at), wanted.get(at), !isBlock(list));
        }
        if (key != null && isBlock(node)) {
            return source.splice(source.lineStart(source.start(node)), source.nextLine(source.end(node)), "");
        }
        if (key != null && !inBrackets && YamlOutput.isBlock(wanted) && now.isEmpty()) {
            int after = source.nextLine(source.end(node));
            String rest = text.substring(source.end(node), after);
            return source.splice(
                    text.indexOf(':', source.end(key)) + 1, after, rest + YamlOutput.block(wanted, column(key) + 2));
        }
        String old = source.of(node);
        if (!(node instanceof ScalarNode) && !isBlock(node) && old.contains("\n") && old.contains(" #")) {
            return text;
        }
        String value = inBrackets || wanted.isContainer() ? YamlOutput.flow(wanted) : YamlOutput.inline(wanted);
        return source.splice(source.start(node), source.end(node), (old.isEmpty() ? " " : "") + value);
    }

    private String changeTable(MappingNode table, JsonNode now, JsonNode wanted) {
        List<NodeTuple> entries = table.getValue();
        List<String> names = entries.stream()
                .map(entry -> ((ScalarNode) entry.getKeyNode()).getValue())
                .toList();
        for (Map.Entry<String, JsonNode> want : wanted.properties()) {
            JsonNode old = now.path(want.getKey());
            if (want.getValue().equals(old)) {
                continue;
            }
            int at = names.indexOf(want.getKey());
            return at < 0
                    ? add(table, want.getKey(), want.getValue())
                    : change(
                            entries.get(at).getValueNode(),
                            entries.get(at).getKeyNode(),
                            old,
                            want.getValue(),
                            !isBlock(table));
        }
        for (int at = 0; at < names.size(); at++) {
            if (now.has(names.get(at)) && !wanted.has(names.get(at))) {
                return isBlock(table) ? remove(entries.get(at)) : removeBetweenBrackets(entries, at);
            }
        }
        return text;
    }

    private String add(MappingNode table, String key, JsonNode value) {
        NodeTuple last = table.getValue().getLast();
        if (!isBlock(table)) {
            String entry = YamlOutput.flow(Json.object().set(key, value));
            return source.splice(end(last), end(last), ", " + entry.substring(1, entry.length() - 1));
        }
        int indent = column(last.getKeyNode());
        int at = source.afterLinesDeeperThan(indent, source.nextLine(end(last)));
        return source.splice(at, at, YamlOutput.entry(key, value, indent));
    }

    private String remove(NodeTuple entry) {
        int from = source.start(entry.getKeyNode());
        int line = source.lineStart(from);
        if (!text.substring(line, from).isBlank()) {
            // The first key of a list's item shares its line with the dash and the item's comment, which stay.
            return source.splice(from - 1, end(entry), "");
        }
        return source.splice(
                line, source.afterLinesDeeperThan(column(entry.getKeyNode()), source.nextLine(end(entry))), "");
    }

    /** An entry goes with the comma after it, or else with the one before it, unless a comment stands there. */
    private String removeBetweenBrackets(List<NodeTuple> entries, int at) {
        int start = source.start(entries.get(at).getKeyNode());
        int end = end(entries.get(at));
        if (at + 1 < entries.size()) {
            int next = source.start(entries.get(at + 1).getKeyNode());
            return source.splice(
                    start, text.substring(end, next).contains("#") ? text.indexOf(',', end) + 1 : next, "");
        }
        int previous = at == 0 ? start : end(entries.get(at - 1));
        return source.splice(text.substring(previous, start).contains("#") ? start : previous, end, "");
    }

    private int end(NodeTuple entry) {
        return Math.max(source.end(entry.getKeyNode()), source.end(entry.getValueNode()));
    }
}
