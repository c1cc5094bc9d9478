package dev.turnout.wire.internal.protocol.chat;

import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.json.JsonFields;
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
            String field = TEXT_FIELDS.get(JsonFields.text(fragment, "type"));
            if (first && field != null && last != null && continues(last, fragment)) {
                JsonFields.append(last, field, JsonFields.text(fragment, field));
                JsonFields.update(last, JsonFields.copy(fragment).without(field));
            } else {
                last = JsonFields.copy(fragment);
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
                .map(fragment -> JsonFields.firstText(fragment, "text", "summary"))
                .collect(Collectors.joining());
    }

    private static boolean continues(ObjectNode entry, ObjectNode fragment) {
        return JsonFields.text(entry, "type").equals(JsonFields.text(fragment, "type"))
                && JsonFields.index(entry, "index") == JsonFields.index(fragment, "index")
                && JsonFields.text(entry, "signature").isEmpty();
    }
}
