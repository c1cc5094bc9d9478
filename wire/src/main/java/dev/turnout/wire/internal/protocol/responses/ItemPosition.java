package dev.turnout.wire.internal.protocol.responses;

import dev.turnout.wire.internal.json.JsonFields;
import tools.jackson.databind.node.ObjectNode;

/** Which output item an event is about. */
record ItemPosition(int index, String id) {
    ObjectNode locate(ObjectNode event) {
        return event.put("item_id", id).put("output_index", index);
    }

    /** The event that says that the item was {@code added} or is {@code done}. */
    ObjectNode event(String stage, ObjectNode item) {
        return JsonFields.typed("response.output_item." + stage)
                .put("output_index", index)
                .set("item", item);
    }
}
