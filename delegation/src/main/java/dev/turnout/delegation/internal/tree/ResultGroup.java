package dev.turnout.delegation.internal.tree;

import dev.turnout.delegation.internal.child.Child;
import dev.turnout.delegation.internal.child.ResultEntry;
import dev.turnout.wire.internal.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Background children whose results are delivered together. */
record ResultGroup(String id, @Nullable String group, List<Child> children) {
    /** The whole call; or with {@code independent_completions}, each group and each task outside one. */
    static List<ResultGroup> of(Batch batch) {
        if (!batch.settings().independentCompletions()) {
            return List.of(new ResultGroup(batch.id(), null, batch.running()));
        }
        Map<Object, List<Child>> groups = batch.running().stream()
                .collect(Collectors.groupingBy(
                        child -> Objects.<Object>requireNonNullElse(child.task().group(), child),
                        LinkedHashMap::new,
                        Collectors.toList()));
        List<ResultGroup> units = new ArrayList<>();
        for (List<Child> members : groups.values()) {
            units.add(new ResultGroup(
                    batch.id() + "-" + (units.size() + 1),
                    members.getFirst().task().group(),
                    members));
        }
        return units;
    }

    boolean ended() {
        return children.stream().allMatch(child -> child.result().isDone());
    }

    ObjectNode heading() {
        ObjectNode heading = Json.object().put("delegation_id", id).put("group", group);
        children.forEach(child ->
                heading.withArrayProperty("task_indexes").add(child.task().index()));
        return heading;
    }

    /** The results as they would be if the process died now. */
    String json() {
        ObjectNode unit = heading();
        ArrayNode results = unit.putArray("results");
        children.forEach(
                child -> results.add(child.result().isDone() ? child.result().join() : ResultEntry.unknown(child)));
        return CallResult.of(unit).json();
    }
}
