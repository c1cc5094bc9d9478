package dev.turnout.delegation.internal.mcp;

import dev.turnout.delegation.internal.route.Routing;
import dev.turnout.delegation.internal.tree.CallResult;
import dev.turnout.delegation.internal.tree.DelegationSession;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.judge.Prompts;
import dev.turnout.wire.Tool;
import dev.turnout.wire.internal.Json;
import io.modelcontextprotocol.server.McpAsyncServerExchange;
import io.modelcontextprotocol.spec.McpSchema;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import reactor.core.publisher.Mono;

/** {@code delegate_task} in MCP's terms. Every call waits for its results, as a client has no other way to get them. */
record DelegateTool(McpService service, DelegationSession root) {
    private static final System.Logger LOG = System.getLogger(DelegateTool.class.getName());
    private static final String INSTRUCTIONS = Prompts.load(DelegateTool.class, "instructions.md");

    static McpSchema.Tool definition(McpService service) {
        Tool tool = service.host().routing().tool();
        return McpSchema.Tool.builder(tool.name(), Rpc.JSON, tool.schema())
                .description(tool.description())
                .build();
    }

    static String instructions(McpService service) {
        return INSTRUCTIONS.replace(
                "{directory}", service.host().setup().directory().toString());
    }

    Mono<McpSchema.CallToolResult> call(McpAsyncServerExchange exchange, McpSchema.CallToolRequest request) {
        return Mono.create(sink -> {
            AtomicBoolean cancelled = new AtomicBoolean();
            Thread caller = Thread.ofVirtual().name("turnout-mcp-call").start(() -> {
                CallResult result = run(exchange, request, cancelled);
                // Text alone: it is the one form that every client passes on to its model.
                sink.success(McpSchema.CallToolResult.builder()
                        .addTextContent(result.json())
                        .isError(result.error())
                        .build());
            });
            sink.onCancel(() -> {
                cancelled.set(true);
                caller.interrupt();
            });
        });
    }

    private CallResult run(
            McpAsyncServerExchange exchange, McpSchema.CallToolRequest request, AtomicBoolean cancelled) {
        Object token = request.progressToken();
        try (McpProgress progress = new McpProgress(service.heartbeat(), (count, message) -> {
            if (token != null && !cancelled.get()) {
                exchange.progressNotification(McpSchema.ProgressNotification.builder(token, count)
                                .message(message)
                                .build())
                        .toFuture()
                        .join();
            }
        })) {
            Routing routing = service.host().routing();
            String arguments =
                    Json.MAPPER.writeValueAsString(Objects.requireNonNullElse(request.arguments(), Map.of()));
            return root.call(
                    arguments,
                    new DelegationSession.Caller(routing, routing.root(), DelegationSession.Delivery.JOINED, progress));
        } catch (ConfigException e) {
            return CallResult.failure(String.valueOf(e.getMessage()));
        } catch (RuntimeException e) {
            LOG.log(System.Logger.Level.ERROR, "a call over MCP crashed", e);
            return CallResult.failure(
                    "Turnout crashed with " + e.getClass().getSimpleName() + "; its log has the cause.");
        }
    }
}
