package dev.turnout.wire.internal.reply;

import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.util.RawValue;

/** Turns the events that a client is due into the bytes that it asked for: a stream or a body. */
sealed interface Outlet permits StreamOutlet, BodyOutlet {
    String RECEIPT_FIELD = "route";

    void write(ObjectNode event);

    byte[] drain();

    int pendingBytes();

    byte[] keepAlive();

    /** All remaining bytes of a reply that ends with these events. */
    byte[] finish(List<ObjectNode> closing, String receiptJson);

    /** All remaining bytes of a reply that ends in an error. */
    byte[] fail(ClientError error, @Nullable String receiptJson);

    static ObjectNode withReceipt(ObjectNode json, @Nullable String receiptJson) {
        if (receiptJson == null) {
            return json;
        }
        // JSON has line breaks only between tokens, and one inside an event would end its data line.
        return json.putRawValue(
                RECEIPT_FIELD, new RawValue(receiptJson.replace('\n', ' ').replace('\r', ' ')));
    }
}
