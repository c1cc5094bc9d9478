package dev.turnout.engine.internal;

import dev.turnout.routing.Receipt;
import dev.turnout.routing.internal.session.Identity;
import dev.turnout.routing.internal.turn.Route;
import dev.turnout.wire.Request;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A finished turn, for logs, statistics and traces.
 *
 * @param receipt complete
 * @param request holds the conversation, so an observer must not keep or print it
 * @param calls the receipt's attempts, by the call that made them
 * @param selected the model that the router chose, before any fallback; null when the router failed
 * @param decisionOnly the client asked which model to call, and not for an answer
 * @param routing the time until the router had decided
 * @param total the time until the answer had ended, without any later work
 */
public record TurnReport(
        Receipt receipt,
        Route route,
        Identity identity,
        Client client,
        Request request,
        List<ModelCall> calls,
        @Nullable String selected,
        boolean decisionOnly,
        Duration routing,
        Duration total) {

    /** What the client said of itself, and its W3C trace context. */
    public record Client(
            @Nullable String userAgent,
            @Nullable String traceparent,
            @Nullable String tracestate) {
        static Client of(Map<String, String> headers) {
            return new Client(headers.get("user-agent"), headers.get("traceparent"), headers.get("tracestate"));
        }
    }

    @Override
    public String toString() {
        return receipt.id();
    }
}
