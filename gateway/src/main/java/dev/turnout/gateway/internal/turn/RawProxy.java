package dev.turnout.gateway.internal.turn;

import dev.turnout.engine.internal.Engine;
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
                    "this path would go to fallback_client, which reaches any model at any cost, so it needs a key with no allowance and no list of routes");
        }
        Outgoing request = new Outgoing(
                visit.method(),
                address(provider, visit),
                provider.connection(),
                Headers.endToEnd(caller.withoutOwnKey(visit.headers())),
                visit.body(),
                provider.patience().deadline(),
                Objects.requireNonNullElse(provider.patience().idleTimeout(), SILENCE));
        visit.onDeparture(engine.services().transport().send(visit.context(), request, new Pipe(visit))::cancel);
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
        private @Nullable Transfer source;

        Pipe(Visit visit) {
            this.visit = visit;
        }

        @Override
        public void head(Transfer transfer, int status, Map<String, String> headers) {
            source = transfer;
            visit.onLoop(response -> {
                Headers.endToEnd(headers).forEach(response::putHeader);
                response.setStatusCode(status).setChunked(true).drainHandler(unused -> transfer.resume());
            });
        }

        @Override
        public void data(Buffer bytes) {
            visit.onLoop(response -> {
                response.write(bytes);
                if (source != null && response.writeQueueFull()) {
                    source.pause();
                }
            });
        }

        @Override
        public void end() {
            visit.onLoop(response -> response.end());
        }

        /** Each piece is passed on at once, and a full write queue pauses the provider. */
        @Override
        public long heapBytes() {
            return 0;
        }

        @Override
        public void broke(Breakage breakage) {
            if (source == null) {
                visit.refuse(new Refusal(Failures.forClient(breakage.of("fallback_client"), visit.format()), Map.of()));
            } else {
                visit.onLoop(response -> visit.hangUp());
            }
        }
    }
}
