package dev.turnout.engine.internal;

import dev.turnout.engine.internal.call.SpendingLimit;
import dev.turnout.engine.internal.config.RouteConfig;
import dev.turnout.routing.internal.session.ClientIdentity;
import dev.turnout.wire.Request;
import dev.turnout.wire.internal.request.ClientRequest;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A request for a turn, from a client over HTTP or from an agent in this process.
 *
 * @param route one of the routes file, or one made in code
 * @param key the name of the key that pays
 * @param parentId the receipt of the task that the turn is part of
 * @param headers the client's, by lower-case name, without the key that let it in
 */
public record EngineRequest(
        Kind kind,
        RouteConfig route,
        Request request,
        ClientIdentity identity,
        @Nullable String key,
        @Nullable String parentId,
        SpendingLimit spending,
        Map<String, String> headers) {
    /** Names the target that must answer. */
    public static final String FORCE_HEADER = "x-turnout-target";

    /** What is wanted. */
    public enum Kind {
        /** A whole answer. One that breaks halfway can be tried again. */
        BUFFERED,
        STREAMED,
        /** A whole answer, which the provider is asked to stream, since a long silence may be taken for a fault. */
        GATHERED,
        /** The choice of a target, which the client then calls itself. */
        DECISION,
        /** The provider's compaction of the history. */
        COMPACTION
    }

    /** Null for an agent in this process. */
    public @Nullable ClientRequest client() {
        return request.source() instanceof ClientRequest client ? client : null;
    }

    @Override
    public String toString() {
        return "a request on " + route.id();
    }
}
