package dev.turnout.engine.internal.call;

import dev.turnout.engine.internal.config.Secrets;
import dev.turnout.engine.internal.http.Transport;
import dev.turnout.engine.internal.plan.UpstreamPlans;
import dev.turnout.wire.Format;
import dev.turnout.wire.internal.request.Memory;
import dev.turnout.wire.internal.request.Seals;
import io.vertx.core.Context;
import java.time.InstantSource;
import java.util.Map;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/**
 * What all the calls of one turn share.
 *
 * @param context the event loop of the client's connection, on which replies are read
 * @param seals how far signed reasoning of unknown origin is trusted
 * @param unattended whether the asker is an agent of our own, for which an empty reply is no answer
 */
public record CallScope(
        Services services,
        Context context,
        Client client,
        Secrets secrets,
        Spending spending,
        Supplier<String> session,
        Memory memory,
        Seals seals,
        boolean unattended) {

    /** What all turns share. The generator is used from many threads. */
    public record Services(
            Transport transport,
            Standings standings,
            UpstreamPlans plans,
            InstantSource clock,
            RandomGenerator random) {}

    /** Who the answer is for. Header names are in lower case. */
    public record Client(Format format, boolean stream, boolean includeUsage, Map<String, String> headers) {
        @Override
        public String toString() {
            return format.key();
        }
    }
}
