package dev.turnout.wire.internal.protocol.responses;

import dev.turnout.wire.internal.json.JsonFields;
import dev.turnout.wire.internal.reply.codec.ReplyCodec;
import dev.turnout.wire.internal.reply.codec.ReplyIdentity;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Finds a Responses event that changes nothing. The official SDKs accept only {@code response.created} first, and one
 * replaces its whole picture of the response at each {@code response.in_progress}, so that event must hold the output.
 */
final class ResponsesFraming implements ReplyCodec.Framing {
    private final ReplyIdentity identity;
    private final Map<Integer, ObjectNode> items = new TreeMap<>();
    private @Nullable ObjectNode response;
    private @Nullable ObjectNode lastDelta;

    ResponsesFraming(ReplyIdentity identity) {
        this.identity = identity;
    }

    @Override
    public void follow(ObjectNode event) {
        int index = JsonFields.index(event, "output_index");
        if (TextChannel.ofDelta(JsonFields.text(event, "type")) != null) {
            lastDelta = event;
        } else if (event.path("item") instanceof ObjectNode item) {
            items.put(index, item.deepCopy());
            lastDelta = null;
        } else if (event.path("part") instanceof ObjectNode part) {
            followPart(items.get(index), event, part);
            lastDelta = null;
        } else if (response == null && event.path("response") instanceof ObjectNode created) {
            response = created;
        }
    }

    private static void followPart(@Nullable ObjectNode item, ObjectNode event, ObjectNode part) {
        TextChannel channel = TextChannel.ofPart(part);
        if (item == null || channel == null) {
            return;
        }
        ArrayNode parts = JsonFields.array(item, channel.list);
        int index = JsonFields.index(event, channel.indexField());
        if (index >= 0 && index < parts.size()) {
            parts.set(index, part);
        } else {
            parts.add(part);
        }
    }

    @Override
    public String label(ObjectNode event, int sequence) {
        return JsonFields.text(event.put("sequence_number", sequence), "type");
    }

    @Override
    public boolean repeatsReply() {
        return true;
    }

    @Override
    public ObjectNode keepAlive(boolean begun) {
        if (begun && lastDelta != null) {
            ObjectNode empty = JsonFields.copy(lastDelta).put("delta", "");
            return empty.has("logprobs") ? empty.set("logprobs", empty.arrayNode()) : empty;
        }
        ObjectNode snapshot = response == null ? ResponsesProtocol.opening(identity) : JsonFields.copy(response);
        snapshot.putArray("output").addAll(begun ? items.values() : List.of());
        return ResponsesProtocol.event(begun ? "in_progress" : "created", snapshot);
    }
}
