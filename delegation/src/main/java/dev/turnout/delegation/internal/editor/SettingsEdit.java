package dev.turnout.delegation.internal.editor;

import dev.turnout.delegation.internal.settings.ConfigFile;
import dev.turnout.delegation.internal.settings.ListPairing;
import dev.turnout.delegation.internal.settings.SecretFields;
import dev.turnout.routing.ConfigException;
import dev.turnout.wire.internal.Json;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One change to {@code config.yaml}, made of values that come back from an editor. Such a value holds masks in place of
 * keys, and its entries have ids. Each mask is replaced by the key of that same entry, and the change is refused if a
 * key that the user did not enter with it would go to another address.
 */
public final class SettingsEdit {
    /** The field in which an editor lists those of an entry's fields that the user has entered, even if unchanged. */
    static final String KEY_ENTERED = "_key_entered";

    private final ConfigFile before;
    private final Set<List<String>> entered = new HashSet<>();
    private ConfigFile after;

    public SettingsEdit(ConfigFile file) {
        this.before = file;
        this.after = file;
    }

    /** Sets a value that the user has typed whole, or removes it if it is null. */
    public SettingsEdit set(List<String> path, @Nullable JsonNode value) {
        after = after.with(path, value == null ? null : restore(path, value, after.get(path), false));
        return this;
    }

    /** Sets a value that was shown to the user and changed. A key's variable that is as it was counts as not entered. */
    public SettingsEdit setShown(List<String> path, JsonNode value) {
        after = after.with(path, restore(path, value, after.get(path), true));
        return this;
    }

    /** The edited file, yet to be saved. */
    public ConfigFile finish() {
        KeyAddresses.requireUnmoved(before, after, entered);
        return after;
    }

    /** @param echoed whether the editor sends back what the user has left alone */
    private JsonNode restore(List<String> path, JsonNode value, JsonNode saved, boolean echoed) {
        if (value.isObject()) {
            return restoreTable(path, value, saved, echoed);
        }
        if (value.isArray()) {
            return restoreList(path, value, saved, echoed);
        }
        if (value.isString() && value.stringValue().equals(KeyMask.HIDDEN)) {
            if (!saved.isValueNode()) {
                throw new ConfigException("a masked key stands where none is saved; enter the key again");
            }
            return saved;
        }
        if (!echoed || !value.equals(saved) || KeyMask.hides(path, value)) {
            entered.add(path);
        }
        // A browser turns 1.0 into 1, and rounds long numbers. That is no reason to respell them.
        boolean sameNumber = echoed && value.isNumber() && saved.isNumber() && sameAsDoubles(value, saved);
        return sameNumber ? saved : value;
    }

    private JsonNode restoreTable(List<String> path, JsonNode table, JsonNode saved, boolean echoed) {
        ObjectNode restored = Json.object();
        for (Map.Entry<String, JsonNode> field : table.properties()) {
            String name = field.getKey();
            JsonNode value = field.getValue();
            // A form sends its empty fields too. One that the file has as empty stays in it.
            boolean blank = value.isNull() || (echoed && isBlankText(value));
            if (blank && isBlankText(saved.path(name))) {
                restored.set(name, saved.path(name));
            } else if (!blank && !name.equals(ListPairing.IDENTITY) && !name.equals(KEY_ENTERED)) {
                boolean typed = table.path(KEY_ENTERED)
                        .valueStream()
                        .anyMatch(key -> key.asString("").equals(name));
                restored.set(name, restore(SecretFields.below(path, name), value, saved.path(name), echoed && !typed));
            }
        }
        return restored;
    }

    private JsonNode restoreList(List<String> path, JsonNode list, JsonNode saved, boolean echoed) {
        List<JsonNode> old = ListPairing.items(saved);
        List<JsonNode> edited = ListPairing.items(list);
        List<Integer> positions = EntryIds.positions(ListPairing.items(KeyMask.hide(path, saved)), edited);
        ArrayNode restored = Json.object().arrayNode();
        for (int i = 0; i < edited.size(); i++) {
            int position = positions.get(i);
            JsonNode was = position == ListPairing.NEW ? Json.MAPPER.missingNode() : old.get(position);
            JsonNode item = restore(SecretFields.below(path, i), edited.get(i), was, echoed);
            restored.add(item instanceof ObjectNode entry ? entry.put(ListPairing.IDENTITY, position) : item);
        }
        return restored;
    }

    private static boolean sameAsDoubles(JsonNode a, JsonNode b) {
        return Double.compare(a.decimalValue().doubleValue(), b.decimalValue().doubleValue()) == 0;
    }

    private static boolean isBlankText(JsonNode value) {
        return value.isString() && value.stringValue().isBlank();
    }
}
