package dev.turnout.routing.internal.turn;

import dev.turnout.routing.Target;
import dev.turnout.routing.internal.session.ClientIdentity;
import dev.turnout.wire.Request;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A turn to run.
 *
 * @param key the name of the key that pays for it
 * @param parentId the receipt of the delegated task that it is part of
 * @param forced the target that the user demands, whatever the router would say
 * @param decisionOnly whether the client makes the final call itself
 */
public record TurnRequest(
        Route route,
        Request request,
        ClientIdentity identity,
        @Nullable String key,
        @Nullable String parentId,
        @Nullable Target forced,
        boolean decisionOnly) {
    public TurnRequest(Route route, Request request, ClientIdentity identity) {
        this(route, request, identity, null, null, null, false);
    }

    /** The targets that may stand in, given those that the router suggests. */
    public List<Target> fallbacks(List<Target> suggested) {
        return forced != null ? List.of() : Objects.requireNonNullElse(route.fallbacks(), suggested);
    }
}
