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
public final class Table implements Settings {
    private final Node.Mapping node;
    private final String path;
    private final Origin origin;
    private final Set<String> known = new LinkedHashSet<>();
    private final Map<String, Table> children = new LinkedHashMap<>();
    private References references;

    private Table(Node.Mapping node, String path, Origin origin, References references) {
        this.node = node;
        this.path = path;
        this.origin = origin;
        this.references = references;
    }

    /** A whole file. */
    public static Table of(Node.Mapping node, Origin origin) {
        return new Table(node, "", origin, new References(Map.of(), Map.of()));
    }

    /** The table under a key. */
    public Table table(String key) {
        return get(key).table();
    }

    /** An unread copy of a whole file with one value set. Tables on the way to it are made where there are none. */
    public Table with(List<String> keys, Object value) {
        return of(with(node, keys, Node.scalar(value, 0)), origin);
    }

    private static Node.Mapping with(Node.Mapping table, List<String> keys, Node value) {
        Map<String, Node> entries = new LinkedHashMap<>(table.entries());
        Node.Mapping inner =
                entries.get(keys.getFirst()) instanceof Node.Mapping found ? found : new Node.Mapping(Map.of(), 0);
        entries.put(keys.getFirst(), keys.size() == 1 ? value : with(inner, keys.subList(1, keys.size()), value));
        return new Node.Mapping(entries, table.line());
    }

    /** The table as maps, lists and scalars. Unlike {@link #get}, this makes no key a known one. */
    public Object plain() {
        return node.plain();
    }

    /** Lets this table, and the tables read from it afterwards, name these targets. */
    public Table naming(References targets) {
        references = targets;
        return this;
    }

    @Override
    public Entry get(String key) {
        known.add(key);
        return new Entry(this, key, pathOf(key), node.entries().get(key));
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
        children.values().forEach(Table::rejectUnknownKeys);
    }

    /** Fails if a key that nobody has asked for looks like this absent one. */
    public void rejectMisspelling(String key) {
        List<String> unread = keys().stream().filter(k -> !known.contains(k)).toList();
        Optional<String> misspelt = Spelling.nearest(key, unread);
        if (misspelt.isPresent()) {
            throw unknown(misspelt.get(), Set.of(key));
        }
    }

    ConfigException missing(String key) {
        rejectMisspelling(key);
        return origin.shapeError(node.line(), pathOf(key), "is required; add it");
    }

    Table child(String childPath, Node.Mapping mapping) {
        return children.computeIfAbsent(childPath, unused -> new Table(mapping, childPath, origin, references));
    }

    Origin origin() {
        return origin;
    }

    References references() {
        return references;
    }

    int lineOf(String key) {
        return node.entries().getOrDefault(key, node).line();
    }

    private ConfigException unknown(String key, Set<String> valid) {
        return origin.shapeError(lineOf(key), pathOf(key), "unknown key `" + key + "`; " + Spelling.remedy(key, valid));
    }

    private String pathOf(String key) {
        return path.isEmpty() ? key : path + "." + key;
    }
}
