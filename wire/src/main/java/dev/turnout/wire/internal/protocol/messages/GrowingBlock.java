package dev.turnout.wire.internal.protocol.messages;

import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.json.JsonFields;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A content block and the deltas that it has had. */
final class GrowingBlock {
    private final ObjectNode block;
    private final StringBuilder input = new StringBuilder();

    GrowingBlock(ObjectNode start) {
        this.block = start.deepCopy();
    }

    void add(JsonNode delta) {
        switch (JsonFields.text(delta, "type")) {
            case "text_delta" -> JsonFields.append(block, "text", JsonFields.text(delta, "text"));
            case "thinking_delta" -> JsonFields.append(block, "thinking", JsonFields.text(delta, "thinking"));
            case "input_json_delta" -> input.append(JsonFields.text(delta, "partial_json"));
            case "citations_delta" -> JsonFields.array(block, "citations").add(delta.get("citation"));
            // A signature, a compaction and their like come whole.
            default ->
                delta.properties().stream()
                        .filter(field -> !field.getKey().equals("type"))
                        .forEach(field -> block.set(field.getKey(), field.getValue()));
        }
    }

    boolean hasBrokenInput() {
        String json = input.toString();
        return !json.isBlank() && Json.parseObject(json) == null;
    }

    /** The block as a buffered reply shows it. Input that was cut short stays empty, so that no half of it is used. */
    ObjectNode whole() {
        ObjectNode parsed = input.isEmpty() ? null : Json.parseObject(input.toString());
        return parsed == null ? block : block.set("input", parsed);
    }
}
