package dev.turnout.delegation.internal.settings;

import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.config.ConfigNode;
import dev.turnout.routing.internal.config.ConfigSource;
import dev.turnout.routing.internal.config.ConfigTable;
import dev.turnout.routing.internal.io.AtomicFiles;
import dev.turnout.routing.internal.io.TextFiles;
import dev.turnout.wire.internal.Digest;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.Texts;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A {@code config.yaml} as it was read, and any edits to it. Immutable: nothing is written before {@link #save}. */
public final class ConfigFile {
    private static final Object SAVING = new Object();

    private final Path path;
    private final String asRead;
    private final String text;
    private final ConfigNode.Mapping root;

    private ConfigFile(Path path, String asRead, String text) {
        this.path = path;
        this.asRead = asRead;
        this.text = text;
        this.root = YamlText.read(text, path.toString());
    }

    /** A file that does not exist reads as empty. */
    public static ConfigFile read(Path path) {
        String raw = TextFiles.raw(path);
        return new ConfigFile(path, raw, TextFiles.plain(raw));
    }

    public Path path() {
        return path;
    }

    /** Names the text that was read, for an editor that saves in a later request. */
    public String version() {
        return Digest.of(asRead);
    }

    /** Fails if a setting that restricts is misspelt or misplaced. Reading does not, so that commands can mend one. */
    void checkGuards() {
        new GuardCheck(origin(unused -> {})).check(root);
    }

    /** The whole file, as a new table for one thread to read. */
    public ConfigTable settings(Consumer<String> warnings) {
        return ConfigTable.of(root, origin(warnings));
    }

    /** The table under these keys, or an empty one. A check for unknown keys on it looks at nothing else. */
    public ConfigTable section(Consumer<String> warnings, String... keys) {
        ConfigTable table = settings(warnings);
        for (String key : keys) {
            if (!table.get(key).present()) {
                ConfigSource absent = new ConfigSource(
                        path + ": " + String.join(".", keys),
                        "YAML",
                        origin(warnings).folder(),
                        warnings);
                return ConfigTable.of(new ConfigNode.Mapping(Map.of(), 0), absent);
            }
            table = table.table(key);
        }
        return table;
    }

    /** A copy of the value under these keys, or a missing node. In a list, a key is a position from 0. */
    public JsonNode get(List<String> keys) {
        return at(YamlText.json(root.plain()), keys);
    }

    /**
     * The file with one value changed, or removed when it is null. Comments and all other lines stay as they are. The
     * items of lists in the value are matched with the saved ones by {@link ListPairing}.
     */
    public ConfigFile with(List<String> keys, @Nullable JsonNode value) {
        if (value == null && get(keys).isMissingNode()) {
            return this;
        }
        String name = path.toString();
        JsonNode wanted = YamlText.json(ListPairing.withoutIdentities(put(get(List.of()), keys, 0, value)));
        String lines = text.isEmpty() || text.endsWith("\n") ? text : text + "\n";
        List<String> outer = keys.subList(0, keys.size() - 1);
        if (value != null) {
            lines = YamlLists.arrange(lines, name, keys, get(keys), value);
        } else if (get(outer).isArray()) {
            lines = YamlLists.without(lines, name, outer, get(outer), Integer.parseInt(keys.getLast()));
        }
        return new ConfigFile(path, asRead, YamlSplice.rewrite(lines, name, wanted));
    }

    static JsonNode at(JsonNode tree, List<String> keys) {
        JsonNode value = tree;
        for (String key : keys) {
            value = child(value, key);
        }
        return value;
    }

    /** A value as it would be typed in the file, such as {@code 10}, {@code true} or {@code [a, b]}; null for none. */
    public static @Nullable JsonNode value(String typed) {
        ConfigNode value =
                YamlText.read("value: " + typed, "the value").entries().get("value");
        return value == null ? null : YamlText.json(value.plain());
    }

    /** Writes the edits, unless the file is no longer what was read. Keeps its line ends and byte-order mark. */
    public ConfigFile save() {
        String mark = asRead.startsWith(Texts.BYTE_ORDER_MARK) ? Texts.BYTE_ORDER_MARK : "";
        String raw = mark + (asRead.contains("\r\n") ? text.replace("\n", "\r\n") : text);
        Path lock = path.toAbsolutePath().resolveSibling(".config.lock");
        // A file lock keeps other processes out, but throws at another thread of this one.
        synchronized (SAVING) {
            try {
                Files.createDirectories(lock.getParent());
                try (FileChannel channel =
                        FileChannel.open(lock, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                    channel.lock();
                    if (!TextFiles.raw(path).equals(asRead)) {
                        throw new ConfigException(
                                path + " changed since it was read, so nothing was saved; make the edit again");
                    }
                    AtomicFiles.edit(path, raw);
                }
            } catch (IOException e) {
                throw new ConfigException("cannot write " + path + ": " + e, e);
            }
        }
        return new ConfigFile(path, raw, text);
    }

    private JsonNode put(JsonNode parent, List<String> keys, int depth, @Nullable JsonNode value) {
        String key = keys.get(depth);
        JsonNode old = child(parent, key);
        JsonNode next = depth == keys.size() - 1 ? value : put(old, keys, depth + 1, value);
        if (parent instanceof ArrayNode list && !old.isMissingNode()) {
            if (next == null) {
                list.remove(Integer.parseInt(key));
            } else {
                list.set(Integer.parseInt(key), next);
            }
            return list;
        }
        boolean unset = parent.isMissingNode()
                || (parent.isString() && parent.stringValue().isEmpty());
        if (!((unset ? Json.object() : parent) instanceof ObjectNode table)) {
            throw new ConfigException(path + ": " + String.join(".", keys.subList(0, depth)) + " is not a table, so `"
                    + key + "` cannot be set in it; set it as a whole");
        }
        return next == null ? table.without(key) : table.set(key, next);
    }

    private static JsonNode child(JsonNode parent, String key) {
        return parent.isArray() && key.matches("\\d{1,6}") ? parent.path(Integer.parseInt(key)) : parent.path(key);
    }

    private ConfigSource origin(Consumer<String> warnings) {
        return new ConfigSource(path.toString(), "YAML", path.toAbsolutePath().resolveSibling(""), warnings);
    }

    @Override
    public String toString() {
        return path.toString();
    }
}
