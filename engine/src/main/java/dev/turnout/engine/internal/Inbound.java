package dev.turnout.engine.internal;

import dev.turnout.engine.internal.call.Spending;
import dev.turnout.routing.internal.session.Identity;
import dev.turnout.wire.Format;
import dev.turnout.wire.internal.request.ClientRequest;
import dev.turnout.wire.internal.request.Feature;
import io.vertx.core.Context;
import java.util.Map;
import java.util.Set;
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
        Context context)
        implements Asker {

    @Override
    public Format format() {
        return request.format();
    }

    @Override
    public boolean includeUsage() {
        return request.includeUsage();
    }

    @Override
    public Set<Feature> features() {
        return request.features();
    }

    @Override
    public Identity identity() {
        return Identity.of(headers::get);
    }

    @Override
    public String toString() {
        return "request for " + request.model();
    }
}
