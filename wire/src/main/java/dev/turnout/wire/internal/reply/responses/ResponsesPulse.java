package dev.turnout.wire.internal.reply.responses;

import dev.turnout.wire.internal.reply.event.Dialect;
import dev.turnout.wire.internal.reply.event.Identity;
import dev.turnout.wire.internal.reply.event.Nodes;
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
final class ResponsesPulse implements Dialect.Pulse {
    private final Identity identity;
    private final Map<Integer, ObjectNode> items = new TreeMap<>();
    private @Nullable ObjectNode response;
    private @Nullable ObjectNode lastDelta;

    ResponsesPulse(Identity identity) {
        this.identity = identity;
    }

    @Override
    public void follow(ObjectNode event) {
        int index = Nodes.index(event, "output_index");
        if (Channel.ofDelta(Nodes.text(event, "type")) != null) {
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
        Channel channel = Channel.ofPart(part);
        if (item == null || channel == null) {
            return;
        }
        ArrayNode parts = Nodes.array(item, channel.list);
        int index = Nodes.index(event, channel.indexField());
        if (index >= 0 && index < parts.size()) {
            parts.set(index, part);
        } else {
            parts.add(part);
        }
    }

    @Override
    public ObjectNode event(boolean begun) {
        if (begun && lastDelta != null) {
            ObjectNode empty = Nodes.copy(lastDelta).put("delta", "");
            return empty.has("logprobs") ? empty.set("logprobs", empty.arrayNode()) : empty;
        }
        ObjectNode snapshot = response == null ? ResponsesDialect.opening(identity) : Nodes.copy(response);
        snapshot.putArray("output").addAll(begun ? items.values() : List.of());
        return ResponsesDialect.event(begun ? "in_progress" : "created", snapshot);
    }
}
