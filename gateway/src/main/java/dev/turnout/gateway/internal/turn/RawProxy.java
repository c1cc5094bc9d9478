package dev.turnout.gateway.internal.turn;

import dev.turnout.engine.internal.Engine;
import dev.turnout.engine.internal.RawCall;
import dev.turnout.engine.internal.call.Headers;
import dev.turnout.engine.internal.config.Provider;
import dev.turnout.engine.internal.http.Breakage;
import dev.turnout.engine.internal.http.Outgoing;
import dev.turnout.engine.internal.http.Transfer;
import dev.turnout.gateway.internal.http.Caller;
import dev.turnout.gateway.internal.http.Endpoint;
import dev.turnout.gateway.internal.http.Refusal;
import dev.turnout.gateway.internal.http.Visit;
import io.vertx.core.buffer.Buffer;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Every path that is not ours: passed to {@code fallback_client} as it came, with no key of ours, or else a 404. */
public record RawProxy(Engine engine) implements Endpoint {
    private static final Duration SILENCE = Duration.ofMinutes(10);

    @Override
    public void handle(Visit visit, Caller caller) throws Refusal {
        Provider provider = engine.config().fallbackClient();
        if (provider == null || !visit.path().startsWith("/")) {
            throw Refusal.notFound(
                    "endpoint_not_found",
                    "no such endpoint; models answer at /v1/chat/completions, /v1/messages and /v1/responses");
        }
        if (!caller.mayProxy()) {
            throw Refusal.forbidden(
                    "proxy_not_allowed",
                    "this path would go to fallback_client, which reaches any model at any cost, so it needs a key with no allowance, rate limit or list of routes");
        }
        Outgoing request = new Outgoing(
                visit.method(),
                address(provider, visit),
                provider.connection(),
                Headers.endToEnd(caller.withoutOwnKey(visit.headers())),
                visit.body(),
                provider.patience().deadline(),
                Objects.requireNonNullElse(provider.patience().idleTimeout(), SILENCE));
        RawCall call = new RawCall(engine, provider, caller.name(), request);
        visit.onDeparture(engine.services().transport().send(visit.context(), request, new Pipe(visit, call))::cancel);
    }

    private static URI address(Provider provider, Visit visit) throws Refusal {
        try {
            return provider.beside(visit.target());
        } catch (IllegalArgumentException e) {
            throw Refusal.invalid(400, "invalid_query", "the path and query are not properly percent-encoded");
        }
    }

    private static final class Pipe implements Transfer.Listener {
        private final Visit visit;
        private final RawCall call;
        private @Nullable Transfer source;
        private @Nullable Integer status;
        private @Nullable Runnable stalled;

        Pipe(Visit visit, RawCall call) {
            this.call = call;
            this.visit = visit;
        }

        @Override
        public void head(Transfer transfer, int status, Map<String, String> headers) {
            source = transfer;
            this.status = status;
            visit.onLoop(response -> {
                Headers.endToEnd(headers).forEach(response::putHeader);
                response.putHeader(TurnHeaders.RECEIPT_ID, call.receiptId());
                response.setStatusCode(status).setChunked(true).drainHandler(unused -> {
                    flowing();
                    transfer.resume();
                });
            });
        }

        @Override
        public void data(Buffer bytes) {
            visit.onLoop(response -> {
                response.write(bytes);
                if (source != null && response.writeQueueFull()) {
                    source.pause();
                    stalled = Objects.requireNonNullElseGet(stalled, visit::hangUpIfStalled);
                }
            });
        }

        @Override
        public void end() {
            call.ended(Objects.requireNonNull(status));
            visit.onLoop(response -> {
                flowing();
                visit.end(new byte[0]);
            });
        }

        private void flowing() {
            if (stalled != null) {
                stalled.run();
                stalled = null;
            }
        }

        /** Each piece is passed on at once, and a full write queue pauses the provider. */
        @Override
        public long heapBytes() {
            return 0;
        }

        @Override
        public void broke(Breakage breakage) {
            call.broke(status, breakage);
            if (source == null) {
                visit.refuse(new Refusal(
                        Failures.forClient(breakage.of("fallback_client"), visit.format()),
                        Map.of(TurnHeaders.RECEIPT_ID, call.receiptId())));
            } else {
                visit.onLoop(response -> visit.hangUp());
            }
        }
    }
}
