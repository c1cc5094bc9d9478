package dev.turnout.gateway.internal.turn;

import dev.turnout.engine.internal.Engine;
import dev.turnout.engine.internal.ProxyReceipt;
import dev.turnout.engine.internal.call.ProxyHeaders;
import dev.turnout.engine.internal.config.Provider;
import dev.turnout.engine.internal.http.HttpTransfer;
import dev.turnout.engine.internal.http.OutgoingRequest;
import dev.turnout.engine.internal.http.TransportError;
import dev.turnout.gateway.internal.http.ApiException;
import dev.turnout.gateway.internal.http.Caller;
import dev.turnout.gateway.internal.http.Endpoint;
import dev.turnout.gateway.internal.http.HttpExchange;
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
    public void handle(HttpExchange exchange, Caller caller) throws ApiException {
        Provider provider = engine.config().fallbackClient();
        if (provider == null || !exchange.path().startsWith("/")) {
            throw ApiException.notFound(
                    "endpoint_not_found",
                    "no such endpoint; models answer at /v1/chat/completions, /v1/messages and /v1/responses");
        }
        if (!caller.mayProxy()) {
            throw ApiException.forbidden(
                    "proxy_not_allowed",
                    "this path would go to fallback_client, which reaches any model at any cost, so it needs a key with no allowance, rate limit or list of routes");
        }
        OutgoingRequest request = new OutgoingRequest(
                exchange.method(),
                address(provider, exchange),
                provider.connection(),
                ProxyHeaders.endToEnd(caller.withoutOwnKey(exchange.headers())),
                exchange.body(),
                provider.timeouts().deadline(),
                Objects.requireNonNullElse(provider.timeouts().idleTimeout(), SILENCE));
        ProxyReceipt call = new ProxyReceipt(engine, provider, caller.name(), request);
        exchange.onDisconnect(
                engine.providers().transport().send(exchange.context(), request, new Pipe(exchange, call))::cancel);
    }

    private static URI address(Provider provider, HttpExchange exchange) throws ApiException {
        try {
            return provider.beside(exchange.target());
        } catch (IllegalArgumentException e) {
            throw ApiException.invalid(400, "invalid_query", "the path and query are not properly percent-encoded");
        }
    }

    private static final class Pipe implements HttpTransfer.Listener {
        private final HttpExchange exchange;
        private final ProxyReceipt call;
        private @Nullable HttpTransfer source;
        private @Nullable Integer status;
        private @Nullable Runnable stalled;

        Pipe(HttpExchange exchange, ProxyReceipt call) {
            this.call = call;
            this.exchange = exchange;
        }

        @Override
        public void head(HttpTransfer transfer, int status, Map<String, String> headers) {
            source = transfer;
            this.status = status;
            exchange.onLoop(response -> {
                ProxyHeaders.endToEnd(headers).forEach(response::putHeader);
                response.putHeader(TurnHeaders.RECEIPT_ID, call.receiptId());
                response.setStatusCode(status).setChunked(true).drainHandler(unused -> {
                    flowing();
                    transfer.resume();
                });
            });
        }

        @Override
        public void data(Buffer bytes) {
            exchange.onLoop(response -> {
                response.write(bytes);
                if (source != null && response.writeQueueFull()) {
                    source.pause();
                    stalled = Objects.requireNonNullElseGet(stalled, exchange::hangUpIfStalled);
                }
            });
        }

        @Override
        public void end() {
            call.ended(Objects.requireNonNull(status));
            exchange.onLoop(response -> {
                flowing();
                exchange.end(new byte[0]);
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
        public void broke(TransportError transportError) {
            call.broke(status, transportError);
            if (source == null) {
                exchange.refuse(new ApiException(
                        ClientErrors.forClient(transportError.of("fallback_client"), exchange.format()),
                        Map.of(TurnHeaders.RECEIPT_ID, call.receiptId())));
            } else {
                exchange.onLoop(response -> exchange.hangUp());
            }
        }
    }
}
