package dev.turnout.engine.internal;

import dev.turnout.engine.internal.call.Spending;
import dev.turnout.routing.internal.session.Identity;
import dev.turnout.wire.Format;
import dev.turnout.wire.internal.request.Feature;
import io.vertx.core.Context;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Who wants a turn: a client over HTTP, or an agent in this process. */
sealed interface Asker permits Inbound, LocalTurn.Asking {
    /** The format in which the reply is relayed. */
    Format format();

    boolean stream();

    boolean includeUsage();

    Set<Feature> features();

    Identity identity();

    Map<String, String> headers();

    @Nullable
    String caller();

    /** The receipt of the task that this turn is part of. */
    default @Nullable String parentId() {
        return null;
    }

    Spending spending();

    Context context();
}
