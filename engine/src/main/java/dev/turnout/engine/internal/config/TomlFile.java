package dev.turnout.engine.internal.config;

import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.config.Node;
import dev.turnout.routing.internal.config.Origin;
import dev.turnout.routing.internal.config.Table;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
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
    private static final long MAX_BYTES = 1 << 20;
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private TomlFile() {}

    static Table read(Path file, Consumer<String> warnings) {
        Origin origin =
                new Origin(file.toString(), "TOML", file.toAbsolutePath().resolveSibling(""), warnings);
        try {
            TomlParseResult toml = Toml.parse(text(file));
            if (toml.hasErrors()) {
                TomlParseError error = toml.errors().getFirst();
                throw origin.shapeError(
                        error.position().line(),
                        "column " + error.position().column(),
                        String.valueOf(error.getMessage()));
            }
            return Table.of(mapping(toml, 1), origin);
        } catch (StackOverflowError e) {
            throw origin.shapeError(0, "", "values are nested too deeply; flatten them");
        }
    }

    private static String text(Path file) {
        try {
            if (Files.size(file) > MAX_BYTES) {
                throw new ConfigException(file + ": larger than 1 MiB; is this the routes file?");
            }
            String text = Files.readString(file).replace("\r\n", "\n");
            return text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
        } catch (NoSuchFileException e) {
            throw new ConfigException(
                    file + ": no such file; `turnout init` writes one, and --config names another", e);
        } catch (CharacterCodingException e) {
            throw new ConfigException(file + ": not UTF-8 text; save it as UTF-8", e);
        } catch (IOException e) {
            throw new ConfigException(file + ": cannot be read: " + e, e);
        }
    }

    private static Node.Mapping mapping(TomlTable table, int line) {
        Map<String, Node> entries = new LinkedHashMap<>();
        for (Map.Entry<String, Object> entry : table.entrySet()) {
            int at = lineOr(table.inputPositionOf(List.of(entry.getKey())), line);
            entries.put(entry.getKey(), node(entry.getValue(), at));
        }
        return new Node.Mapping(entries, line);
    }

    private static Node node(Object value, int line) {
        return switch (value) {
            case TomlTable table -> mapping(table, line);
            case TomlArray array ->
                new Node.Sequence(
                        IntStream.range(0, array.size())
                                .mapToObj(i -> node(array.get(i), lineOr(array.inputPositionOf(i), line)))
                                .toList(),
                        line);
            default -> Node.scalar(value, line);
        };
    }

    private static int lineOr(@Nullable TomlPosition position, int fallback) {
        return position == null ? fallback : position.line();
    }
}
