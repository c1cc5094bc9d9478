package dev.turnout.delegation.internal.mcp;

import dev.turnout.delegation.internal.tree.DelegationSession;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.store.StoreException;
import dev.turnout.wire.internal.Json;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpStreamableServerSession;
import io.modelcontextprotocol.spec.McpStreamableServerTransportProvider;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import tools.jackson.core.JacksonException;

/**
 * One client's session, and its children.
 *
 * <p>The SDK runs the protocol, but not the transports: its own do not act on {@code notifications/cancelled}, so a
 * call that the user had given up would go on spending.
 */
final class McpSession implements AutoCloseable {
    private static final String CANCELLED = "notifications/cancelled";
    private static final int MOST_OPEN_REQUESTS = 64;

    private final McpService service;
    private final Map<String, CompletableFuture<?>> open = new ConcurrentHashMap<>();
    private volatile @Nullable McpStreamableServerSession session;
    private @Nullable DelegationSession root;
    private boolean closed;

    McpSession(McpService service) {
        this.service = service;
    }

    boolean started() {
        return session != null;
    }

    boolean idle() {
        return open.isEmpty();
    }

    /** Takes a message. The result completes when all has been said of it; cancelling that stops its children. */
    CompletableFuture<?> receive(McpSchema.JSONRPCMessage message, Consumer<String> out) {
        if (message instanceof McpSchema.JSONRPCRequest request) {
            McpStreamableServerSession current = session;
            if (current == null) {
                out.accept(beforeSession(request));
            } else if (open.size() >= MOST_OPEN_REQUESTS) {
                out.accept(refusal(request, MOST_OPEN_REQUESTS + " requests are open; wait for one to end"));
            } else if (open.containsKey(key(request.id()))) {
                out.accept(refusal(request, "a request with this id is still open; give each its own"));
            } else {
                return dispatch(current, request, out);
            }
        } else if (message instanceof McpSchema.JSONRPCNotification notice
                && notice.method().equals(CANCELLED)
                && notice.params() instanceof Map<?, ?> fields) {
            // OpenCode sends this after a call has succeeded too.
            CompletableFuture<?> call = open.get(key(fields.get("requestId")));
            if (call != null) {
                call.cancel(true);
            }
        }
        return CompletableFuture.completedFuture(true);
    }

    /** Stops the children, and returns when they have left nothing behind. */
    @Override
    public synchronized void close() {
        if (root != null && !closed) {
            root.close();
        }
        closed = true;
    }

    private CompletableFuture<?> dispatch(
            McpStreamableServerSession current, McpSchema.JSONRPCRequest request, Consumer<String> out) {
        String key = key(request.id());
        CompletableFuture<?> done =
                current.responseStream(new Rpc.Channel(out)).handle(request).toFuture();
        open.put(key, done);
        var unused = done.whenComplete((nothing, failure) -> open.remove(key));
        return done;
    }

    private String beforeSession(McpSchema.JSONRPCRequest request) {
        return switch (request.method()) {
            case McpSchema.METHOD_INITIALIZE -> initialize(request);
            case McpSchema.METHOD_PING -> Rpc.result(request.id(), Map.of());
            // This code makes a client that probes for a later protocol fall back.
            default -> Rpc.error(request.id(), McpSchema.ErrorCodes.METHOD_NOT_FOUND, "send initialize first");
        };
    }

    private synchronized String initialize(McpSchema.JSONRPCRequest request) {
        if (closed) {
            return refusal(request, "the server is stopping");
        }
        try {
            McpSchema.InitializeRequest hello =
                    Json.MAPPER.convertValue(request.params(), McpSchema.InitializeRequest.class);
            if (hello == null) {
                return refusal(request, "initialize needs its params");
            }
            McpSchema.Tool definition = DelegateTool.definition(service);
            DelegationSession own = new DelegationSession(service.host(), "mcp");
            root = own;
            McpStreamableServerSession.McpStreamableServerSessionInit started =
                    factory(definition, new DelegateTool(service, own)).startSession(hello);
            session = started.session();
            return Rpc.result(
                    request.id(), Objects.requireNonNull(started.initResult().block()));
        } catch (ConfigException | StoreException e) {
            return Rpc.error(request.id(), McpSchema.ErrorCodes.INTERNAL_ERROR, String.valueOf(e.getMessage()));
        } catch (JacksonException | IllegalArgumentException e) {
            return refusal(request, "initialize needs protocolVersion, capabilities and clientInfo");
        }
    }

    /** A server for each session, so that each is offered the tool as the settings are when it begins. */
    private McpStreamableServerSession.Factory factory(McpSchema.Tool definition, DelegateTool tool) {
        Provider provider = new Provider();
        McpServer.async(provider)
                .jsonMapper(Rpc.JSON)
                .serverInfo("turnout", service.version())
                .instructions(DelegateTool.instructions(service))
                .capabilities(
                        McpSchema.ServerCapabilities.builder().tools(false).build())
                // A bad task is refused alone, with its remedy, where the SDK would refuse the whole call.
                .validateToolInputs(false)
                .toolCall(definition, tool::call)
                .build();
        return Objects.requireNonNull(provider.factory);
    }

    private static String refusal(McpSchema.JSONRPCRequest request, String message) {
        return Rpc.error(request.id(), McpSchema.ErrorCodes.INVALID_REQUEST, message);
    }

    private static String key(@Nullable Object id) {
        return Json.MAPPER.writeValueAsString(id);
    }

    private static final class Provider implements McpStreamableServerTransportProvider {
        private McpStreamableServerSession.@Nullable Factory factory;

        @Override
        public void setSessionFactory(McpStreamableServerSession.Factory sessions) {
            factory = sessions;
        }

        @Override
        public Mono<Void> notifyClients(String method, Object params) {
            return Mono.empty();
        }

        @Override
        public Mono<Void> closeGracefully() {
            return Mono.empty();
        }
    }
}
