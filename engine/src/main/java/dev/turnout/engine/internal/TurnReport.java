package dev.turnout.engine.internal;

import dev.turnout.routing.Receipt;
import dev.turnout.routing.internal.session.Identity;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A finished turn, for logs, statistics and traces.
 *
 * @param receipt complete
 * @param routing the time until the router had decided
 * @param total the time until the answer had ended, without any later work
 * @param traceparent the client's W3C trace context
 */
public record TurnReport(
        Receipt receipt,
        Identity identity,
        Duration routing,
        Duration total,
        @Nullable String traceparent) {}
