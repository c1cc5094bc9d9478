package dev.turnout.delegation.internal.settings;

import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.config.ConfigNode;
import dev.turnout.routing.internal.config.ConfigSource;
import dev.turnout.wire.internal.Json;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.schema.CoreSchema;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;

/** Reads YAML into settings that know their lines. A key without a value counts as absent. */
final class YamlText {
    /** Aliases can make a small file stand for a huge tree. */
    private static final int MAX_VALUES = 200_000;

    private static final int MAX_DEPTH = 50;

    private final String name;
    private int values;

    private YamlText(String name) {
        this.name = name;
    }

    static ConfigNode.Mapping read(String text, String name) {
        YamlText reader = new YamlText(name);
        var root = syntax(text, name).filter(node -> !isNull(node));
        if (root.isEmpty()) {
            return new ConfigNode.Mapping(Map.of(), 0);
        }
        if (reader.convert(root.get(), 1, 0) instanceof ConfigNode.Mapping mapping) {
            return mapping;
        }
        throw reader.error(1, "expected lines of the form `key: value`");
    }

    /** The syntax tree. The parser's own message quotes the line, which may hold a key, so only its gist is kept. */
    static Optional<org.snakeyaml.engine.v2.nodes.Node> syntax(String text, String name) {
        try {
            return new Compose(
                            LoadSettings.builder().setSchema(new CoreSchema()).build())
                    .composeString(text);
        } catch (MarkedYamlEngineException e) {
            throw new YamlText(name).error(line(e.getProblemMark()), withRemedy(e.getProblem()));
        } catch (YamlEngineException e) {
            throw new YamlText(name).error(0, String.valueOf(e.getMessage()));
        } catch (StackOverflowError e) {
            throw new YamlText(name).error(0, "values are nested too deeply; flatten them");
        }
    }

    /** The parser words a wrong indent in terms of its own grammar. */
    private static String withRemedy(String problem) {
        if (problem.startsWith("mapping values are not allowed") || problem.startsWith("expected <block end>")) {
            return problem + "; indent this line like the keys that it belongs with, or quote a value that holds `: `";
        }
        return problem.contains("TAB") ? "a tab cannot indent a line; use spaces" : problem;
    }

    static boolean isNull(org.snakeyaml.engine.v2.nodes.Node node) {
        return node.getTag().equals(Tag.NULL);
    }

    /** Written out and read again, so that equal numbers are equal nodes. */
    static JsonNode json(Object plain) {
        return Json.MAPPER.readTree(Json.MAPPER.writeValueAsString(plain));
    }

    /** There a repeated key is Hermes Agent's affair, and the last one counts, as it does for Hermes Agent. */
    private boolean inUnreadSection;

    private ConfigNode convert(org.snakeyaml.engine.v2.nodes.Node node, int line, int depth) {
        if (++values > MAX_VALUES || depth > MAX_DEPTH) {
            throw error(line, "too many values, or nested too deeply; write the aliases out or flatten it");
        }
        return switch (node) {
            case MappingNode mapping -> mapping(mapping, line, depth);
            case SequenceNode list ->
                new ConfigNode.Sequence(
                        list.getValue().stream()
                                .map(item -> convert(item, line(item.getStartMark()), depth + 1))
                                .toList(),
                        line);
            case ScalarNode scalar -> new ConfigNode.Scalar(scalar(scalar), line);
            default -> throw error(line, "this kind of value is not supported");
        };
    }

    private ConfigNode mapping(MappingNode mapping, int line, int depth) {
        Map<String, ConfigNode> entries = new LinkedHashMap<>();
        Map<String, Integer> firstLines = new HashMap<>();
        for (NodeTuple entry : mapping.getValue()) {
            int at = line(entry.getKeyNode().getStartMark());
            if (!(entry.getKeyNode() instanceof ScalarNode key)) {
                throw error(at, "a key must be plain text; put a value that starts with { in quotes");
            }
            inUnreadSection &= depth > 0;
            Integer first = firstLines.putIfAbsent(key.getValue(), at);
            if (first != null && !inUnreadSection) {
                throw error(
                        at, "the key `" + key.getValue() + "` appears twice; merge it with the one on line " + first);
            }
            inUnreadSection = depth == 0 ? !GuardCheck.isRead(List.of(key.getValue())) : inUnreadSection;
            if (!isNull(entry.getValueNode())) {
                entries.put(key.getValue(), convert(entry.getValueNode(), at, depth + 1));
            }
        }
        return new ConfigNode.Mapping(entries, line);
    }

    private static Object scalar(ScalarNode node) {
        String text = node.getValue();
        if (isNull(node)) {
            return NullNode.getInstance();
        }
        if (node.getTag().equals(Tag.BOOL)) {
            return Boolean.valueOf(text);
        }
        if (node.getTag().equals(Tag.INT) && text.matches("[-+]?\\d{1,18}")) {
            return Long.valueOf(text);
        }
        boolean decimal =
                node.getTag().equals(Tag.FLOAT) && text.matches("[-+]?\\d{0,30}\\.?\\d{1,30}([eE][-+]?\\d\\d?)?");
        return decimal ? new BigDecimal(text) : text;
    }

    private static int line(Optional<Mark> mark) {
        return mark.map(at -> at.getLine() + 1).orElse(0);
    }

    private ConfigException error(int line, String problem) {
        return new ConfigSource(name, "YAML", Path.of(""), warning -> {}).shapeError(line, "", problem);
    }
}
