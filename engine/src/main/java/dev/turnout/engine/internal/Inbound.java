package dev.turnout.engine.internal;

import dev.turnout.engine.internal.call.Spending;
import dev.turnout.wire.internal.request.ClientRequest;
import io.vertx.core.Context;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A client's request for a turn.
 *
 * @param headers by lower-case name, without the key that let the client in
 * @param caller the name of that key
 * @param context the event loop on which the reply is relayed
 */
public record Inbound(
        ClientRequest request,
        boolean stream,
        Map<String, String> headers,
        @Nullable String caller,
        Spending spending,
        Context context) {

    @Override
    public String toString() {
        return "request for " + request.model();
    }
}
