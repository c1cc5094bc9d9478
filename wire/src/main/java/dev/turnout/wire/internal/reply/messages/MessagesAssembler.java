package dev.turnout.wire.internal.reply.messages;

import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.reply.event.Dialect;
import dev.turnout.wire.internal.reply.event.Nodes;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Adds Messages events up to a message. */
final class MessagesAssembler implements Dialect.Assembler {
    private final ObjectNode message = Json.object();
    private final List<GrowingBlock> blocks = new ArrayList<>();

    @Override
    public void add(ObjectNode event) {
        switch (Nodes.text(event, "type")) {
            case "message_start" -> message.setAll(Nodes.child(event, "message"));
            case "content_block_start" -> blocks.add(new GrowingBlock(Nodes.child(event, "content_block")));
            case "content_block_delta" ->
                blocks.get(Nodes.index(event, "index")).add(event.path("delta"));
            case "message_delta" -> {
                Nodes.update(Nodes.child(message, "usage"), event.path("usage"));
                Nodes.update(message, event.path("delta"));
                Nodes.update(message, Nodes.copy(event).without(List.of("type", "delta", "usage")));
            }
            default -> {}
        }
    }

    @Override
    public ObjectNode body() {
        ArrayNode content = message.putArray("content");
        blocks.forEach(block -> content.add(block.whole()));
        return message;
    }
}
