package dev.turnout.wire.internal.reply.messages;

import dev.turnout.wire.internal.reply.event.Nodes;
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
        switch (Nodes.text(delta, "type")) {
            case "text_delta" -> Nodes.append(block, "text", Nodes.text(delta, "text"));
            case "thinking_delta" -> Nodes.append(block, "thinking", Nodes.text(delta, "thinking"));
            case "input_json_delta" -> input.append(Nodes.text(delta, "partial_json"));
            case "citations_delta" -> Nodes.array(block, "citations").add(delta.get("citation"));
            // A signature, a compaction and their like come whole.
            default ->
                delta.properties().stream()
                        .filter(field -> !field.getKey().equals("type"))
                        .forEach(field -> block.set(field.getKey(), field.getValue()));
        }
    }

    boolean hasBrokenInput() {
        String json = input.toString();
        return !json.isBlank() && Nodes.parseObject(json) == null;
    }

    /** The block as a buffered reply shows it. Input that was cut short stays empty, so that no half of it is used. */
    ObjectNode whole() {
        ObjectNode parsed = input.isEmpty() ? null : Nodes.parseObject(input.toString());
        return parsed == null ? block : block.set("input", parsed);
    }
}
