package dev.turnout.wire.internal.protocol.messages;

import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.json.JsonFields;
import dev.turnout.wire.internal.reply.codec.ReplyCodec;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Adds Messages events up to a message. */
final class MessagesReplyAssembler implements ReplyCodec.Assembler {
    private final ObjectNode message = Json.object();
    private final List<GrowingBlock> blocks = new ArrayList<>();

    @Override
    public void add(ObjectNode event) {
        switch (JsonFields.text(event, "type")) {
            case "message_start" -> message.setAll(JsonFields.child(event, "message"));
            case "content_block_start" -> blocks.add(new GrowingBlock(JsonFields.child(event, "content_block")));
            case "content_block_delta" ->
                blocks.get(JsonFields.index(event, "index")).add(event.path("delta"));
            case "message_delta" -> {
                JsonFields.update(JsonFields.child(message, "usage"), event.path("usage"));
                JsonFields.update(message, event.path("delta"));
                JsonFields.update(message, JsonFields.copy(event).without(List.of("type", "delta", "usage")));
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
