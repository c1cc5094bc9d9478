package dev.turnout.routing.internal.config;

import dev.turnout.routing.ConfigException;
import dev.turnout.routing.Settings;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A table that remembers which keys were asked for, so that no reader has to list them and any other is an error. */
public final class ConfigTable implements Settings {
    private final ConfigNode.Mapping node;
    private final String path;
    private final ConfigSource origin;
    private final Set<String> known = new LinkedHashSet<>();
    private final Map<String, ConfigTable> children = new LinkedHashMap<>();
    private TargetReferences references;

    private ConfigTable(ConfigNode.Mapping node, String path, ConfigSource origin, TargetReferences references) {
        this.node = node;
        this.path = path;
        this.origin = origin;
        this.references = references;
    }

    /** A whole file. */
    public static ConfigTable of(ConfigNode.Mapping node, ConfigSource origin) {
        return new ConfigTable(node, "", origin, new TargetReferences(Map.of(), Map.of()));
    }

    /** The table under a key. */
    public ConfigTable table(String key) {
        return get(key).table();
    }

    /** An unread copy of a whole file with one value set. Tables on the way to it are made where there are none. */
    public ConfigTable with(List<String> keys, Object value) {
        return of(with(node, keys, ConfigNode.scalar(value, 0)), origin);
    }

    private static ConfigNode.Mapping with(ConfigNode.Mapping table, List<String> keys, ConfigNode value) {
        Map<String, ConfigNode> entries = new LinkedHashMap<>(table.entries());
        ConfigNode.Mapping inner = entries.get(keys.getFirst()) instanceof ConfigNode.Mapping found
                ? found
                : new ConfigNode.Mapping(Map.of(), 0);
        entries.put(keys.getFirst(), keys.size() == 1 ? value : with(inner, keys.subList(1, keys.size()), value));
        return new ConfigNode.Mapping(entries, table.line());
    }

    /** The table as maps, lists and scalars. Unlike {@link #get}, this makes no key a known one. */
    public Object plain() {
        return node.plain();
    }

    /** Lets this table, and the tables read from it afterwards, name these targets. */
    public ConfigTable naming(TargetReferences targets) {
        references = targets;
        return this;
    }

    @Override
    public ConfigValue get(String key) {
        known.add(key);
        return new ConfigValue(this, key, pathOf(key), node.entries().get(key));
    }

    @Override
    public List<String> keys() {
        return List.copyOf(node.entries().keySet());
    }

    @Override
    public ConfigException error(String key, String problem) {
        return origin.error(lineOf(key), pathOf(key), problem);
    }

    @Override
    public void warn(String key, String concern) {
        origin.warnings().accept(origin.describe(lineOf(key), pathOf(key), concern));
    }

    /** Fails on the first key, here or in a table read from here, that nobody asked for. */
    public void rejectUnknownKeys() {
        for (String key : node.entries().keySet()) {
            if (!known.contains(key)) {
                throw unknown(key, known);
            }
        }
        children.values().forEach(ConfigTable::rejectUnknownKeys);
    }

    /** The keys here that nobody has asked for. One that looks like a known key is an error, as it is in any table read from here. */
    public List<String> unreadKeys() {
        List<String> unread =
                keys().stream().filter(key -> !known.contains(key)).toList();
        for (String key : unread) {
            if (Suggestions.nearest(key, known).isPresent()) {
                throw unknown(key, known);
            }
        }
        children.values().forEach(ConfigTable::rejectUnknownKeys);
        return unread;
    }

    /** Fails if a key that nobody has asked for looks like this absent one. */
    public void rejectMisspelling(String key) {
        List<String> unread = keys().stream().filter(k -> !known.contains(k)).toList();
        Optional<String> misspelt = Suggestions.nearest(key, unread);
        if (misspelt.isPresent()) {
            throw unknown(misspelt.get(), Set.of(key));
        }
    }

    ConfigException missing(String key) {
        rejectMisspelling(key);
        return origin.shapeError(node.line(), pathOf(key), "is required; add it");
    }

    ConfigTable child(String childPath, ConfigNode.Mapping mapping) {
        return children.computeIfAbsent(childPath, unused -> new ConfigTable(mapping, childPath, origin, references));
    }

    ConfigSource origin() {
        return origin;
    }

    TargetReferences references() {
        return references;
    }

    int lineOf(String key) {
        return node.entries().getOrDefault(key, node).line();
    }

    private ConfigException unknown(String key, Set<String> valid) {
        return origin.shapeError(
                lineOf(key), pathOf(key), "unknown key `" + key + "`; " + Suggestions.remedy(key, valid));
    }

    private String pathOf(String key) {
        return path.isEmpty() ? key : path + "." + key;
    }
}
