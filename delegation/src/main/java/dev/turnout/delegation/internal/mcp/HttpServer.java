package dev.turnout.delegation.internal.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.routing.ConfigException;
import dev.turnout.wire.internal.Json;
import io.modelcontextprotocol.spec.HttpHeaders;
import io.modelcontextprotocol.spec.McpSchema;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.security.MessageDigest;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** MCP's Streamable HTTP transport, at {@code /mcp} and behind a bearer token. */
public final class HttpServer implements AutoCloseable {
    public static final String PATH = "/mcp";

    private static final System.Logger LOG = System.getLogger(HttpServer.class.getName());

    private final McpService service;
    private final byte[] token;
    private final McpSessions peers = new McpSessions();
    private final Vertx vertx = Vertx.vertx(new VertxOptions()
            .setEventLoopPoolSize(1)
            .setFileSystemOptions(new FileSystemOptions().setClassPathResolvingEnabled(false)));
    private int port;

    private HttpServer(McpService service, String token) {
        this.service = service;
        this.token = token.getBytes(UTF_8);
    }

    public static HttpServer start(McpService service, String address, int port, String token) {
        HttpServer server = new HttpServer(service, token);
        try {
            server.port = server.vertx
                    .createHttpServer(new HttpServerOptions()
                            .setHttp2ClearTextEnabled(false)
                            .setHandle100ContinueAutomatically(true))
                    .requestHandler(server::admit)
                    .listen(port, address)
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join()
                    .actualPort();
            return server;
        } catch (CompletionException e) {
            server.close();
            throw new ConfigException(
                    "cannot listen on " + address + ":" + port + " ("
                            + Objects.requireNonNullElse(e.getCause(), e).getMessage()
                            + "); choose another --port or --host",
                    e);
        }
    }

    public int port() {
        return port;
    }

    /** Stops every client's children. */
    @Override
    public void close() {
        peers.close();
        vertx.close().toCompletionStage().toCompletableFuture().join();
    }

    /** On the event loop, before any of the body is kept. */
    private void admit(HttpServerRequest request) {
        HttpServerResponse response = request.response();
        String offered = Objects.requireNonNullElse(request.getHeader("authorization"), "");
        if (request.getHeader("origin") != null) {
            refuse(response, 403, "web pages may not call this server");
        } else if (!MessageDigest.isEqual(
                token, offered.replaceFirst("(?i)^bearer +", "").strip().getBytes(UTF_8))) {
            refuse(
                    response.putHeader("www-authenticate", "Bearer"),
                    401,
                    "send the server's token in the header `Authorization: Bearer TOKEN`");
        } else if (!(PATH.equals(request.path()) || (PATH + "/").equals(request.path()))) {
            refuse(response, 404, "the server is at " + PATH);
        } else if (request.method().equals(HttpMethod.POST)) {
            collect(request);
        } else if (request.method().equals(HttpMethod.DELETE)) {
            inBackground(
                    response,
                    () -> response.setStatusCode(peers.end(sessionOf(request)) ? 200 : 404)
                            .end());
        } else {
            refuse(response.putHeader("allow", "POST, DELETE"), 405, "send messages with POST");
        }
    }

    private void collect(HttpServerRequest request) {
        HttpServerResponse response = request.response();
        Buffer body = Buffer.buffer();
        CompletableFuture<Boolean> gone = new CompletableFuture<>();
        response.closeHandler(nothing -> gone.complete(true));
        request.handler(chunk -> {
            if (response.ended()) {
                return;
            }
            if (body.length() + chunk.length() > Json.MAX_BYTES) {
                answer(response.putHeader("connection", "close"), 413, Rpc.TOO_LARGE);
            } else {
                body.appendBuffer(chunk);
            }
        });
        request.endHandler(nothing -> {
            if (!response.ended()) {
                inBackground(
                        response,
                        () -> Rpc.read(body.toString(UTF_8))
                                .ifPresentOrElse(
                                        message -> take(message, sessionOf(request), response, gone),
                                        () -> answer(response, 400, Rpc.NOT_A_MESSAGE)));
            }
        });
    }

    private void take(
            McpSchema.JSONRPCMessage message, String session, HttpServerResponse response, CompletableFuture<?> gone) {
        if (message instanceof McpSchema.JSONRPCRequest request
                && request.method().equals(McpSchema.METHOD_INITIALIZE)) {
            begin(request, response);
            return;
        }
        Optional<McpSession> peer = peers.find(session);
        if (session.isEmpty()) {
            refuse(
                    response,
                    400,
                    "send initialize first, and then its " + HttpHeaders.MCP_SESSION_ID + " with every message");
        } else if (peer.isEmpty()) {
            refuse(response, 404, "this session has ended; send initialize again");
        } else if (message instanceof McpSchema.JSONRPCRequest) {
            stream(peer.get(), message, response, gone);
        } else {
            peer.get().receive(message, nothing -> {}).join();
            response.setStatusCode(202).end();
        }
    }

    private void begin(McpSchema.JSONRPCRequest request, HttpServerResponse response) {
        McpSession peer = new McpSession(service);
        StringBuilder reply = new StringBuilder();
        peer.receive(request, reply::append).join();
        Optional<String> session = peer.started() ? peers.add(peer) : Optional.empty();
        session.ifPresentOrElse(id -> response.putHeader(HttpHeaders.MCP_SESSION_ID, id), peer::close);
        if (peer.started() && session.isEmpty()) {
            refuse(
                    response,
                    503,
                    "all " + McpSessions.MOST + " sessions have calls running; try again when one has ended");
        } else {
            answer(response, 200, reply.toString());
        }
    }

    /** A stream cannot be resumed, so a client that leaves could never get its results: its children are stopped. */
    private void stream(
            McpSession peer, McpSchema.JSONRPCMessage request, HttpServerResponse response, CompletableFuture<?> gone) {
        response.setChunked(true)
                .putHeader("content-type", "text/event-stream")
                .putHeader("cache-control", "no-cache")
                .writeHead();
        long heartbeat = vertx.setPeriodic(service.heartbeat().toMillis(), timer -> {
            if (!response.writeQueueFull()) {
                write(response, ": working\n\n");
            }
        });
        CompletableFuture<?> done =
                peer.receive(request, text -> write(response, "event: message\ndata: " + text + "\n\n"));
        CompletableFuture.anyOf(done, gone).handle((value, failure) -> true).join();
        done.cancel(true);
        vertx.cancelTimer(heartbeat);
        synchronized (response) {
            response.end();
        }
    }

    /** A notice may be on its way just as the call is cancelled. */
    private static void write(HttpServerResponse response, String text) {
        synchronized (response) {
            if (!response.ended()) {
                response.write(text);
            }
        }
    }

    private static void inBackground(HttpServerResponse response, Runnable work) {
        Thread.ofVirtual().name("turnout-mcp-request").start(() -> {
            try {
                work.run();
            } catch (RuntimeException e) {
                LOG.log(System.Logger.Level.ERROR, "a request over MCP crashed", e);
                response.reset();
            }
        });
    }

    private static String sessionOf(HttpServerRequest request) {
        return Objects.requireNonNullElse(request.getHeader(HttpHeaders.MCP_SESSION_ID), "");
    }

    private static void refuse(HttpServerResponse response, int status, String message) {
        answer(response, status, Rpc.error(null, McpSchema.ErrorCodes.INVALID_REQUEST, message));
    }

    private static void answer(HttpServerResponse response, int status, String json) {
        response.setStatusCode(status)
                .putHeader("content-type", "application/json")
                .end(json);
    }
}
