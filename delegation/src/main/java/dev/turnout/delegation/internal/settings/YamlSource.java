package dev.turnout.delegation.internal.settings;

import java.util.Optional;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** YAML text that ends in a line break, and where in it the parser's nodes and its lines are. */
record YamlSource(String text) {
    /** Whether a node is a table or list that is laid out by indents, and not between brackets. */
    static boolean isBlock(Node node) {
        return (node instanceof MappingNode table && table.getFlowStyle() == FlowStyle.BLOCK)
                || (node instanceof SequenceNode list && list.getFlowStyle() == FlowStyle.BLOCK);
    }

    static int column(Node node) {
        return node.getStartMark().orElseThrow().getColumn();
    }

    int start(Node node) {
        return offset(node.getStartMark());
    }

    /** The end of the last value in a node. The parser's own end of a block lies past the comments that follow it. */
    int end(Node node) {
        if (node instanceof MappingNode table && isBlock(node)) {
            // An alias has the marks of its anchor, which stands earlier.
            var last = table.getValue().getLast();
            return Math.max(end(last.getKeyNode()), end(last.getValueNode()));
        }
        if (node instanceof SequenceNode list && isBlock(node)) {
            return end(list.getValue().getLast());
        }
        return start(node)
                + text.substring(start(node), offset(node.getEndMark()))
                        .stripTrailing()
                        .length();
    }

    String of(Node node) {
        return text.substring(start(node), end(node));
    }

    int lineStart(int at) {
        return text.lastIndexOf('\n', at - 1) + 1;
    }

    int nextLine(int at) {
        int end = text.indexOf('\n', at);
        return end < 0 ? text.length() : end + 1;
    }

    /** The line that starts here, without its indent. */
    String line(int start) {
        return text.substring(start, nextLine(start)).strip();
    }

    int indent(int lineStart) {
        int at = lineStart;
        while (at < text.length() && text.charAt(at) == ' ') {
            at++;
        }
        return at - lineStart;
    }

    /** Skips the lines, comments included, that are indented deeper than a column, and so belong to what is above. */
    int afterLinesDeeperThan(int column, int lineStart) {
        int end = lineStart;
        for (int at = lineStart; at < text.length(); at = nextLine(at)) {
            String line = line(at);
            if (!line.isEmpty() && indent(at) > column) {
                end = nextLine(at);
            } else if (!line.isEmpty() && !line.startsWith("#")) {
                break;
            }
        }
        return end;
    }

    String splice(int from, int to, String replacement) {
        return text.substring(0, from) + replacement + text.substring(to);
    }

    private int offset(Optional<Mark> mark) {
        return text.offsetByCodePoints(0, mark.orElseThrow().getIndex());
    }
}
