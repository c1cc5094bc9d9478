package dev.turnout.engine.internal.config;

import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.config.ConfigNode;
import dev.turnout.routing.internal.config.ConfigSource;
import dev.turnout.routing.internal.config.ConfigTable;
import dev.turnout.routing.internal.io.TextFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.tomlj.Toml;
import org.tomlj.TomlArray;
import org.tomlj.TomlParseError;
import org.tomlj.TomlParseResult;
import org.tomlj.TomlPosition;
import org.tomlj.TomlTable;

/** Reads a TOML file into settings that know their lines. */
final class TomlFile {
    private TomlFile() {}

    static ConfigTable read(Path file, Consumer<String> warnings) {
        return parse(file, text(file), warnings);
    }

    static ConfigTable parse(Path file, String text, Consumer<String> warnings) {
        ConfigSource origin =
                new ConfigSource(file.toString(), "TOML", file.toAbsolutePath().resolveSibling(""), warnings);
        try {
            TomlParseResult toml = Toml.parse(text);
            if (toml.hasErrors()) {
                TomlParseError error = toml.errors().getFirst();
                throw origin.shapeError(
                        error.position().line(),
                        "column " + error.position().column(),
                        String.valueOf(error.getMessage()));
            }
            return ConfigTable.of(mapping(toml, 1), origin);
        } catch (StackOverflowError e) {
            throw origin.shapeError(0, "", "values are nested too deeply; flatten them");
        }
    }

    private static String text(Path file) {
        if (Files.notExists(file)) {
            throw new ConfigException(file + ": no such file; `turnout init` writes one, and --config names another");
        }
        return TextFiles.read(file);
    }

    private static ConfigNode.Mapping mapping(TomlTable table, int line) {
        Map<String, ConfigNode> entries = new LinkedHashMap<>();
        for (Map.Entry<String, Object> entry : table.entrySet()) {
            int at = lineOr(table.inputPositionOf(List.of(entry.getKey())), line);
            entries.put(entry.getKey(), node(entry.getValue(), at));
        }
        return new ConfigNode.Mapping(entries, line);
    }

    private static ConfigNode node(Object value, int line) {
        return switch (value) {
            case TomlTable table -> mapping(table, line);
            case TomlArray array ->
                new ConfigNode.Sequence(
                        IntStream.range(0, array.size())
                                .mapToObj(i -> node(array.get(i), lineOr(array.inputPositionOf(i), line)))
                                .toList(),
                        line);
            default -> ConfigNode.scalar(value, line);
        };
    }

    private static int lineOr(@Nullable TomlPosition position, int fallback) {
        return position == null ? fallback : position.line();
    }
}
