package dev.turnout.delegation.internal.editor;

import dev.turnout.delegation.internal.settings.ListPairing;
import dev.turnout.routing.ConfigException;
import dev.turnout.wire.internal.Digest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The ids that options, profiles and fallbacks carry while they are edited. An id is a digest of the entry as it is
 * shown, so it needs no state, tells nothing about a key, and stops matching when someone else changes the entry.
 */
final class EntryIds {
    /** An editor gives an entry that it adds an id that starts with this. */
    static final String NEW = "new";

    private static final List<String> LISTS = List.of("options", "profiles", "fallback_providers");

    private EntryIds() {}

    /** Gives an id to each entry in a table whose keys are masked, and to each of their fallbacks. */
    static void addTo(JsonNode shown) {
        for (String list : LISTS) {
            List<JsonNode> entries = ListPairing.items(shown.path(list));
            List<String> ids = of(entries);
            for (int i = 0; i < ids.size(); i++) {
                if (entries.get(i) instanceof ObjectNode entry) {
                    addTo(entry.put(ListPairing.IDENTITY, ids.get(i)));
                }
            }
        }
    }

    /** For each edited entry, its position among the entries as they were shown, or {@link ListPairing#NEW}. */
    static List<Integer> positions(List<JsonNode> shown, List<JsonNode> edited) {
        List<String> ids = of(shown);
        return ListPairing.positions(
                shown, edited.stream().map(entry -> withPosition(entry, ids)).toList());
    }

    private static JsonNode withPosition(JsonNode entry, List<String> ids) {
        if (!entry.hasNonNull(ListPairing.IDENTITY)) {
            return entry;
        }
        String id = entry.path(ListPairing.IDENTITY).asString("");
        if (!id.startsWith(NEW) && !ids.contains(id)) {
            throw new ConfigException(
                    "an entry has changed since it was read, so nothing was saved; read the settings again");
        }
        return ((ObjectNode) entry.deepCopy())
                .put(ListPairing.IDENTITY, id.startsWith(NEW) ? ListPairing.NEW : ids.indexOf(id));
    }

    /** Entries that look the same are numbered. */
    private static List<String> of(List<JsonNode> shown) {
        Map<String, Integer> counts = new HashMap<>();
        List<String> ids = new ArrayList<>();
        for (JsonNode entry : shown) {
            String digest = Digest.of(entry.toString()).substring(0, 12);
            ids.add(digest + "-" + counts.merge(digest, 1, Integer::sum));
        }
        return ids;
    }
}
