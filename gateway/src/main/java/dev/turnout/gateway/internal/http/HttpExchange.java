package dev.turnout.gateway.internal.http;

import dev.turnout.engine.internal.http.Buffers;
import dev.turnout.engine.internal.http.MemoryBudget;
import dev.turnout.wire.Format;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.reply.ReplyWriter;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.net.HostAndPort;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** One HTTP request, for blocking code on a thread of its own. Its socket is touched only on its event loop. */
public final class HttpExchange {
    private final HttpServerRequest request;
    private final Context context;
    private final Map<String, String> headers = new LinkedHashMap<>();
    private final CompletableFuture<Boolean> disconnected = new CompletableFuture<>();
    private final CompletableFuture<Boolean> responded = new CompletableFuture<>();
    private final MemoryBudget.Reservation memory = MemoryBudget.HEAP.open();
    private final RequestBodyReader upload;
    private final Duration stall;
    private final String path;
    private final Format format;

    /**
     * Call this on the event loop, as the request arrives.
     *
     * @param stall how long the client may leave its response unread
     */
    public HttpExchange(HttpServerRequest request, Context eventLoop, Duration stall) {
        this.request = request;
        this.context = memory.attachTo(eventLoop);
        this.stall = stall;
        this.path = ModelPaths.canonical(method(), request.path() == null ? "" : request.path());
        this.format = ModelPaths.formatOf(path);
        request.headers().forEach((name, value) -> {
            if (!value.isBlank()) {
                headers.putIfAbsent(name.toLowerCase(Locale.ROOT), value);
            }
        });
        upload = new RequestBodyReader(request, context, memory);
        onDisconnect(() -> responded.complete(true));
        whenResponded(memory::close);
        request.response().closeHandler(unused -> disconnected.complete(true));
    }

    public String method() {
        return request.method().name();
    }

    /** For a model call, the usual spelling of its path. */
    public String path() {
        return path;
    }

    /** The path and query as they were sent. */
    public String target() {
        return request.query() == null ? path() : path() + "?" + request.query();
    }

    public @Nullable String parameter(String name) throws ApiException {
        try {
            return request.getParam(name);
        } catch (IllegalArgumentException e) {
            throw ApiException.invalid(400, "invalid_query", "the query is not properly percent-encoded");
        }
    }

    /** The first value of each header that is not blank, by lower-case name. */
    public Map<String, String> headers() {
        return headers;
    }

    public boolean fromLoopback() {
        return BrowserGuard.isLoopback(request.remoteAddress().hostAddress());
    }

    /** The format in which this client expects errors. */
    public Format format() {
        return format;
    }

    public Context context() {
        return context;
    }

    /** Waits for the whole body. */
    public byte[] body() throws ApiException {
        return upload.await();
    }

    /** Waits for a body that has to be JSON. */
    public byte[] jsonBody() throws ApiException {
        String type = headers.getOrDefault("content-type", "application/json").toLowerCase(Locale.ROOT);
        if (!type.contains("json")) {
            throw ApiException.invalid(415, "invalid_body", "send the body with Content-Type: application/json");
        }
        if (!headers.getOrDefault("content-encoding", "identity").equalsIgnoreCase("identity")) {
            throw ApiException.invalid(415, "invalid_body", "send the body uncompressed, without Content-Encoding");
        }
        return upload.awaitJson();
    }

    /** Runs this when the client's connection closes, or now if it has. */
    public void onDisconnect(Runnable action) {
        CompletableFuture<?> unused = disconnected.thenRun(action);
    }

    /** Runs this on the event loop once the whole response is on its way, or the client has left. */
    public void whenResponded(Runnable action) {
        CompletableFuture<?> unused = responded.thenRun(action);
    }

    /** Keeps the request's memory reserved until the result is closed, even if the client leaves. */
    public MemoryBudget.Reservation retainMemory() {
        return memory.retain();
    }

    /** Ends the response. Call this on the event loop. */
    public void end(byte[] last) {
        Future<Void> written =
                request.response().end(Buffers.wrap(last)).onComplete(unused -> responded.complete(true));
        if (!written.isComplete()) {
            whenResponded(hangUpIfStalled());
        }
    }

    /** Hangs up after a while, unless the result is run first. */
    public Runnable hangUpIfStalled() {
        long timer = context.owner().setTimer(stall.toMillis(), unused -> hangUp());
        return () -> context.owner().cancelTimer(timer);
    }

    /** Hands the response to code on the event loop, unless it is over. */
    public void onLoop(Consumer<HttpServerResponse> action) {
        context.runOnContext(unused -> {
            HttpServerResponse response = request.response();
            if (!response.closed() && !response.ended()) {
                action.accept(response);
            }
        });
    }

    public void json(JsonNode body) {
        send(200, Map.of(), Json.MAPPER.writeValueAsBytes(body));
    }

    public void refuse(ApiException refusal) {
        send(refusal.error().status(), refusal.headers(), ReplyWriter.errorBody(format(), refusal.error(), null));
    }

    /** Sends a whole response, as JSON unless the headers say otherwise. */
    public void send(int status, Map<String, String> responseHeaders, byte[] body) {
        onLoop(response -> {
            response.setStatusCode(status).putHeader("content-type", "application/json");
            responseHeaders.forEach(response::putHeader);
            upload.discardRest(response);
            end(body);
        });
    }

    /** Closes the connection at once. Call this on the event loop. */
    public void hangUp() {
        Connections.close(request.connection()).addListener(closed -> disconnected.complete(true));
    }

    @Nullable
    HostAndPort authority() {
        return request.authority();
    }
}
