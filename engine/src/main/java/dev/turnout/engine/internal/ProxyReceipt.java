package dev.turnout.engine.internal;

import dev.turnout.engine.internal.config.Provider;
import dev.turnout.engine.internal.config.Secrets;
import dev.turnout.engine.internal.http.OutgoingRequest;
import dev.turnout.engine.internal.http.TransportError;
import dev.turnout.routing.Decision;
import dev.turnout.routing.Receipt;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.Texts;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** A request that goes to {@code fallback_client} as it came. Its reply is not read, so its cost stays unknown. */
public final class ProxyReceipt {
    private static final String ROUTE = "fallback_client";
    private static final int MOST_QUOTED = 200;

    private final Engine engine;
    private final String id;
    private final Instant time;
    private final long start = System.nanoTime();
    private final Provider provider;
    private final @Nullable String caller;
    private final String model;
    private final String request;

    /** Blocks while the ledger is behind. */
    public ProxyReceipt(Engine engine, Provider provider, @Nullable String caller, OutgoingRequest outgoing) {
        engine.ledger().receipts().awaitRoom();
        Secrets secrets =
                engine.config().secrets().andHeaders(outgoing.headers().entrySet());
        this.engine = engine;
        this.id = engine.newReceiptId();
        this.time = engine.providers().clock().instant().truncatedTo(ChronoUnit.MILLIS);
        this.provider = provider;
        this.caller = caller;
        this.model = Texts.start(secrets.redact(modelIn(outgoing.body())), MOST_QUOTED);
        this.request = Texts.start(
                secrets.redact(outgoing.method() + " " + outgoing.address().getRawPath()), MOST_QUOTED);
    }

    public String receiptId() {
        return id;
    }

    /** The whole response was passed on. */
    public void ended(int status) {
        boolean refused = status >= 400;
        record(
                refused ? Receipt.Result.FAILED : Receipt.Result.ANSWERED,
                status,
                !refused,
                refused ? "HTTP " + status : null);
    }

    /** {@code status} is null if no response had begun. */
    public void broke(@Nullable Integer status, TransportError transportError) {
        boolean cancelled = transportError.cause() == TransportError.Cause.CANCELLED;
        record(
                cancelled ? Receipt.Result.CANCELLED : Receipt.Result.FAILED,
                status,
                transportError.sent() && (status == null || status < 400),
                transportError.of(ROUTE).summary());
    }

    private void record(Receipt.Result outcome, @Nullable Integer status, boolean mayBeBilled, @Nullable String error) {
        BigDecimal cost = mayBeBilled ? null : BigDecimal.ZERO;
        Receipt.Attempt call = new Receipt.Attempt(
                error == null ? Receipt.Purpose.ANSWER : Receipt.Purpose.FAILED,
                ROUTE,
                provider.name(),
                model,
                status,
                TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start),
                null,
                cost,
                mayBeBilled ? null : Receipt.CostSource.UNBILLED,
                error,
                null,
                null,
                List.of());
        Decision decision = new Decision(ROUTE, request + " was passed on as it came", null, Map.of());
        engine.ledger()
                .receipts()
                .record(new Receipt(
                        Receipt.VERSION,
                        id,
                        time,
                        caller,
                        null,
                        null,
                        null,
                        ROUTE,
                        "proxy",
                        outcome,
                        true,
                        ROUTE,
                        provider.name(),
                        model,
                        null,
                        "normal",
                        false,
                        List.of(decision),
                        List.of(call),
                        List.of(),
                        cost,
                        BigDecimal.ZERO,
                        null,
                        error,
                        null,
                        null,
                        null,
                        null));
    }

    /** Skips all else, since the body may be large, or no JSON at all. */
    private static String modelIn(byte[] body) {
        try (JsonParser parser = Json.MAPPER.createParser(body)) {
            if (parser.nextToken() == JsonToken.START_OBJECT) {
                for (String name = parser.nextName(); name != null; name = parser.nextName()) {
                    if (parser.nextToken() == JsonToken.VALUE_STRING && name.equals("model")) {
                        return parser.getString();
                    }
                    parser.skipChildren();
                }
            }
        } catch (JacksonException notJson) {
            // It names no model that can be read.
        }
        return "unknown";
    }
}
