package dev.turnout.delegation.internal.settings;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Finds which saved item each item of an edited list is, so that its keys and comments stay with it. An item that says
 * so in its field {@link #IDENTITY} is believed. The others are paired only where that is unambiguous.
 */
public final class ListPairing {
    /** The field that holds an item's position in the saved list, or {@link #NEW}. It is never saved. */
    public static final String IDENTITY = "_entry";

    /** The position of an item that was not in the saved list. */
    public static final int NEW = -1;

    private static final int OPEN = -2;

    private final List<JsonNode> saved;
    private final List<JsonNode> edited;
    private final int[] positions;
    private final boolean[] taken;

    private ListPairing(List<JsonNode> saved, List<JsonNode> edited) {
        this.saved = saved;
        this.edited = edited;
        this.positions = new int[edited.size()];
        this.taken = new boolean[saved.size()];
        Arrays.fill(positions, OPEN);
    }

    /** For each edited item, its position among the saved ones, or {@link #NEW}. */
    public static List<Integer> positions(List<JsonNode> saved, List<JsonNode> edited) {
        ListPairing pairing = new ListPairing(saved, edited);
        pairing.pairByIdentity();
        pairing.pairBy(ListPairing::withoutIdentities);
        pairing.pairBy(item -> item.get("name"));
        pairing.pairBy(item -> withoutIdentities(item) instanceof ObjectNode fields ? fields.without("name") : null);
        pairing.pairNamelessInPlace();
        return Arrays.stream(pairing.positions)
                .mapToObj(position -> position == OPEN ? NEW : position)
                .toList();
    }

    /** A list's items. A table that stands where a list is expected is that list's only item. */
    public static List<JsonNode> items(JsonNode list) {
        return list.isObject() ? List.of(list) : list.valueStream().toList();
    }

    /** A copy without the field {@link #IDENTITY} at any depth. */
    static JsonNode withoutIdentities(JsonNode value) {
        JsonNode copy = value.deepCopy();
        removeIdentities(copy);
        return copy;
    }

    private static void removeIdentities(JsonNode value) {
        if (value instanceof ObjectNode fields) {
            fields.remove(IDENTITY);
        }
        value.valueStream().forEach(ListPairing::removeIdentities);
    }

    private void pairByIdentity() {
        for (int i = 0; i < positions.length; i++) {
            JsonNode identity = edited.get(i).path(IDENTITY);
            if (identity.isInt()) {
                int position = identity.intValue();
                pair(i, position >= 0 && position < taken.length && !taken[position] ? position : NEW);
            }
        }
    }

    /** Items with the same trait are paired in order, but only if there are as many of them as before. */
    private void pairBy(Function<JsonNode, @Nullable JsonNode> trait) {
        Map<JsonNode, List<Integer>> before =
                group(saved, IntStream.range(0, taken.length).filter(i -> !taken[i]), trait);
        group(edited, IntStream.range(0, positions.length).filter(i -> positions[i] == OPEN), trait)
                .forEach((shared, items) -> {
                    List<Integer> candidates = before.getOrDefault(shared, List.of());
                    for (int i = 0; candidates.size() == items.size() && i < items.size(); i++) {
                        pair(items.get(i), candidates.get(i));
                    }
                });
    }

    /** If nothing was added, removed or moved, a changed item without a name is the one that stood in its place. */
    private void pairNamelessInPlace() {
        boolean inPlace = positions.length == taken.length
                && IntStream.range(0, positions.length).allMatch(i -> positions[i] == OPEN || positions[i] == i);
        for (int i = 0; inPlace && i < positions.length; i++) {
            if (positions[i] == OPEN && !edited.get(i).has("name")) {
                pair(i, i);
            }
        }
    }

    private void pair(int item, int position) {
        positions[item] = position;
        if (position != NEW) {
            taken[position] = true;
        }
    }

    private static Map<JsonNode, List<Integer>> group(
            List<JsonNode> items, IntStream unpaired, Function<JsonNode, @Nullable JsonNode> trait) {
        Map<JsonNode, List<Integer>> groups = new HashMap<>();
        unpaired.forEach(i -> {
            JsonNode shared = trait.apply(items.get(i));
            if (shared != null) {
                groups.computeIfAbsent(shared, unused -> new ArrayList<>()).add(i);
            }
        });
        return groups;
    }
}
