package dev.turnout.delegation.internal.settings;

import dev.turnout.routing.ConfigException;
import dev.turnout.wire.internal.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import tools.jackson.databind.JsonNode;

/**
 * Adds, removes and moves the items of lists in YAML text, so that each item stands where its edited form will. An item
 * moves with its own text: its lines, the comments directly above it, and those indented below it. A comment that a
 * blank line sets apart belongs to no item, and stays.
 */
final class YamlLists {
    private final String name;
    private String text;

    private YamlLists(String text, String name) {
        this.text = text;
        this.name = name;
    }

    /** The text with every list at or below these keys arranged as in the wanted value. */
    static String arrange(String text, String name, List<String> keys, JsonNode now, JsonNode wanted) {
        YamlLists lists = new YamlLists(text, name);
        lists.arrange(keys, now, wanted);
        return lists.text;
    }

    /** The text without one item of the list under these keys. */
    static String without(String text, String name, List<String> keys, JsonNode list, int position) {
        List<Integer> kept = IntStream.range(0, list.size())
                .filter(i -> i != position)
                .boxed()
                .toList();
        YamlLists lists = new YamlLists(text, name);
        lists.reorder(keys, ListPairing.items(list), kept, List.of());
        return lists.text;
    }

    private void arrange(List<String> keys, JsonNode now, JsonNode wanted) {
        if (now.isObject() && wanted.isObject()) {
            for (Map.Entry<String, JsonNode> field : wanted.properties()) {
                arrange(SecretFields.below(keys, field.getKey()), now.path(field.getKey()), field.getValue());
            }
            return;
        }
        if (!now.isContainer() || now.isEmpty() || !wanted.isArray()) {
            return;
        }
        List<JsonNode> saved = ListPairing.items(now);
        List<JsonNode> edited = ListPairing.items(wanted);
        List<Integer> positions = ListPairing.positions(saved, edited);
        if (now.isObject()) {
            if (!positions.contains(0)) {
                return;
            }
            text = asOnlyItem(new YamlSource(text), node(keys));
        }
        if (!positions.equals(IntStream.range(0, saved.size()).boxed().toList())) {
            reorder(keys, saved, positions, edited);
        }
        for (int i = 0; i < edited.size(); i++) {
            if (positions.get(i) != ListPairing.NEW) {
                arrange(SecretFields.below(keys, i), saved.get(positions.get(i)), edited.get(i));
            }
        }
    }

    /** The result is read again, so that a layout that cannot be edited gives an error and never a wrong file. */
    private void reorder(List<String> keys, List<JsonNode> saved, List<Integer> positions, List<JsonNode> edited) {
        List<JsonNode> items = IntStream.range(0, positions.size())
                .mapToObj(i -> positions.get(i) == ListPairing.NEW
                        ? YamlText.json(ListPairing.withoutIdentities(edited.get(i)))
                        : saved.get(positions.get(i)))
                .toList();
        if (!(node(keys) instanceof SequenceNode list) || list.getAnchor().isPresent()) {
            throw YamlSplice.cannotEdit(name);
        }
        YamlSource source = new YamlSource(text);
        text = YamlSource.isBlock(list)
                ? reorderBlock(source, list, positions, items)
                : reorderFlow(source, list, positions, items);
        try {
            JsonNode result =
                    ConfigFile.at(YamlText.json(YamlText.read(text, name).plain()), keys);
            if (!ListPairing.items(result).equals(items)) {
                throw YamlSplice.cannotEdit(name);
            }
        } catch (ConfigException e) {
            throw YamlSplice.cannotEdit(name);
        }
    }

    private String reorderBlock(YamlSource source, SequenceNode list, List<Integer> positions, List<JsonNode> items) {
        int dash = source.lineStart(source.start(list));
        if (!source.line(dash).startsWith("-") || source.indent(dash) != YamlSource.column(list)) {
            // The list shares its first line with the dash of a list around it, so it is written anew.
            return source.splice(
                    source.start(list),
                    source.end(list),
                    YamlOutput.flow(Json.object().arrayNode().addAll(items)));
        }
        int indent = source.indent(dash);
        int start = commentsAbove(source, dash, 0);
        List<String> blocks = new ArrayList<>();
        List<String> gaps = new ArrayList<>();
        int end = start;
        while (blocks.size() < list.getValue().size()) {
            int from = commentsAbove(source, dash, end);
            gaps.add(text.substring(end, from));
            end = source.afterLinesDeeperThan(indent, source.nextLine(dash));
            blocks.add(text.substring(from, end));
            dash = end;
            while (dash < text.length() && source.line(dash).matches("(#.*)?")) {
                dash = source.nextLine(dash);
            }
        }
        return source.splice(start, end, joinBlocks(blocks, gaps, positions, items, indent));
    }

    /** Each gap is what stood above the block of its position. A comment in one stays above the next block that stays. */
    private static String joinBlocks(
            List<String> blocks, List<String> gaps, List<Integer> positions, List<JsonNode> items, int indent) {
        StringBuilder lines = new StringBuilder();
        String spacing = gaps.getLast().isBlank() ? gaps.getLast() : "";
        int nextGap = 0;
        for (int i = 0; i < items.size(); i++) {
            int position = positions.get(i);
            StringBuilder comments = new StringBuilder();
            for (; nextGap <= position; nextGap++) {
                comments.append(gaps.get(nextGap).isBlank() ? "" : gaps.get(nextGap));
            }
            String blank = i == 0 ? "" : position > 0 && gaps.get(position).isBlank() ? gaps.get(position) : spacing;
            lines.append(comments.isEmpty() ? blank : comments)
                    .append(position == ListPairing.NEW ? YamlOutput.item(items.get(i), indent) : blocks.get(position));
        }
        gaps.stream().skip(nextGap).filter(gap -> !gap.isBlank()).forEach(lines::append);
        return lines.toString();
    }

    private static int commentsAbove(YamlSource source, int lineStart, int limit) {
        int from = lineStart;
        while (from > limit && source.line(source.lineStart(from - 1)).startsWith("#")) {
            from = source.lineStart(from - 1);
        }
        return from;
    }

    /** Between brackets, nothing says which item a comment is about, so a list with one is not rearranged. */
    private String reorderFlow(YamlSource source, SequenceNode list, List<Integer> positions, List<JsonNode> items) {
        List<Node> old = list.getValue();
        List<String> gaps = new ArrayList<>();
        int end = source.start(list);
        for (Node item : old) {
            if (source.start(item) < end) {
                throw YamlSplice.cannotEdit(name);
            }
            gaps.add(text.substring(end, source.start(item)));
            end = source.end(item);
        }
        String closing = text.substring(end, source.end(list));
        if (closing.contains("#") || gaps.stream().anyMatch(gap -> gap.contains("#"))) {
            throw YamlSplice.cannotEdit(name);
        }
        List<String> written = IntStream.range(0, items.size())
                .mapToObj(i -> positions.get(i) == ListPairing.NEW
                        ? YamlOutput.flow(items.get(i))
                        : source.of(old.get(positions.get(i))))
                .toList();
        String joined = String.join(gaps.size() > 1 ? gaps.getLast() : ", ", written);
        return source.splice(
                source.start(list), source.end(list), written.isEmpty() ? "[]" : gaps.getFirst() + joined + closing);
    }

    /** Makes a table the only item of a list. */
    private static String asOnlyItem(YamlSource source, Node table) {
        int start = source.start(table);
        if (!YamlSource.isBlock(table)) {
            return source.splice(start, source.end(table), "[" + source.of(table) + "]");
        }
        int end = source.afterLinesDeeperThan(YamlSource.column(table) - 1, source.nextLine(start));
        return source.splice(
                start, end, "- " + source.text().substring(start, end).replaceAll("\n(?=.)", "\n  "));
    }

    private Node node(List<String> keys) {
        Node node = YamlText.syntax(text, name).orElseThrow();
        for (String key : keys) {
            node = switch (node) {
                case SequenceNode list -> list.getValue().get(Integer.parseInt(key));
                case MappingNode table ->
                    table.getValue().stream()
                            .filter(entry ->
                                    ((ScalarNode) entry.getKeyNode()).getValue().equals(key))
                            .findFirst()
                            .orElseThrow(() -> YamlSplice.cannotEdit(name))
                            .getValueNode();
                default -> throw YamlSplice.cannotEdit(name);
            };
        }
        return node;
    }
}
