package dev.turnout.wire.internal.reply.chat;

import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.reply.event.Nodes;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Joins the streamed fragments of OpenRouter's {@code reasoning_details} into the entries that it wants back. */
final class ReasoningDetails {
    private static final Map<String, String> TEXT_FIELDS =
            Map.of("reasoning.text", "text", "reasoning.summary", "summary");

    private final ArrayNode merged = Json.MAPPER.createArrayNode();
    private @Nullable ObjectNode last;

    /** Adds one delta's fragments. Only the first can continue an entry, so a buffered list stays as it is. */
    void add(List<ObjectNode> fragments) {
        boolean first = true;
        for (ObjectNode fragment : fragments) {
            String field = TEXT_FIELDS.get(Nodes.text(fragment, "type"));
            if (first && field != null && last != null && continues(last, fragment)) {
                Nodes.append(last, field, Nodes.text(fragment, field));
                Nodes.update(last, Nodes.copy(fragment).without(field));
            } else {
                last = Nodes.copy(fragment);
                merged.add(last);
            }
            first = false;
        }
    }

    ArrayNode merged() {
        return merged;
    }

    static String readable(List<ObjectNode> fragments) {
        return fragments.stream()
                .map(fragment -> Nodes.firstText(fragment, "text", "summary"))
                .collect(Collectors.joining());
    }

    private static boolean continues(ObjectNode entry, ObjectNode fragment) {
        return Nodes.text(entry, "type").equals(Nodes.text(fragment, "type"))
                && Nodes.index(entry, "index") == Nodes.index(fragment, "index")
                && Nodes.text(entry, "signature").isEmpty();
    }
}
