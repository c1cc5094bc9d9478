package dev.turnout.delegation.internal.tools;

import dev.turnout.wire.Part;
import dev.turnout.wire.Tool;
import dev.turnout.wire.internal.Json;
import io.modelcontextprotocol.client.McpAsyncClient;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.client.transport.ServerParameters;
import io.modelcontextprotocol.client.transport.StdioClientTransport;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.jackson3.JacksonMcpJsonMapper;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpSchema;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import tools.jackson.core.type.TypeReference;

/** One MCP server, and its tools under names that every provider accepts. */
final class McpConnection implements AutoCloseable {
    private static final McpJsonMapper JSON = new JacksonMcpJsonMapper(Json.MAPPER);
    private static final int LONGEST_NAME = 64;
    private static final int LONGEST_IMAGE = 5_000_000;
    private static final int MOST_IMAGES = 4;
    private static final Duration CLOSING = Duration.ofSeconds(5);

    private final McpEntry entry;
    private final ToolEnvironment toolEnvironment;
    private final Path directory;
    private final ProcessTree processTree = new ProcessTree();
    private final Sinks.Empty<Void> gone = Sinks.empty();
    private volatile @Nullable McpAsyncClient client;
    private volatile String lastComplaint = "";
    private volatile boolean closed;

    McpConnection(McpEntry entry, ToolEnvironment toolEnvironment, Path directory) {
        this.entry = entry;
        this.toolEnvironment = toolEnvironment;
        this.directory = directory;
    }

    /** The server's tools; or none, with a warning, if it cannot be reached. */
    List<AgentTool> open() {
        try {
            McpAsyncClient opened = McpClient.async(transport())
                    .requestTimeout(entry.timeout())
                    .initializationTimeout(entry.connectTimeout())
                    .build();
            client = opened;
            if (!closed) {
                await(opened.initialize());
                return await(opened.listTools()).tools().stream()
                        .filter(tool -> entry.offers(tool.name()))
                        .map(tool -> new AgentTool(define(tool), arguments -> call(opened, tool.name(), arguments)))
                        .toList();
            }
        } catch (RuntimeException e) {
            toolEnvironment.warnings().accept(describe(e) + "; children work without its tools");
        }
        close();
        return List.of();
    }

    /** The SDK would wait out its whole timeout for a program that has ended, or that never started. */
    private <T> T await(Mono<T> request) {
        return Objects.requireNonNull(Mono.firstWithSignal(gone.asMono().then(Mono.<T>empty()), request)
                .block());
    }

    private McpClientTransport transport() {
        return switch (entry.address()) {
            case McpEntry.Program program -> start(program);
            case McpEntry.Endpoint endpoint -> {
                HttpRequest.Builder request = HttpRequest.newBuilder();
                endpoint.headers().forEach(request::header);
                String query = endpoint.url().getRawQuery();
                String path = endpoint.url().getRawPath();
                yield HttpClientStreamableHttpTransport.builder(
                                endpoint.url().resolve("/").toString())
                        .endpoint((path.isEmpty() ? "/" : path) + (query == null ? "" : "?" + query))
                        .customizeClient(http -> http.version(HttpClient.Version.HTTP_1_1))
                        .requestBuilder(request)
                        .connectTimeout(entry.connectTimeout())
                        .jsonMapper(JSON)
                        .build();
            }
        };
    }

    private McpClientTransport start(McpEntry.Program program) {
        ServerParameters parameters = ServerParameters.builder(program.command())
                .args(program.arguments())
                .build();
        // The SDK adds to this process's environment, which holds the provider keys.
        parameters.getEnv().clear();
        parameters.getEnv().putAll(CommandEnvironment.base(toolEnvironment));
        parameters.getEnv().putAll(program.environment());
        processTree.mark(parameters.getEnv());
        StdioClientTransport transport = new StdioClientTransport(parameters, JSON) {
            @Override
            protected ProcessBuilder getProcessBuilder() {
                ProcessBuilder builder = new ProcessBuilder().directory(directory.toFile());
                builder.environment().clear();
                return builder;
            }

            @Override
            public Mono<Void> connect(
                    Function<Mono<McpSchema.JSONRPCMessage>, Mono<McpSchema.JSONRPCMessage>> handler) {
                return super.connect(handler)
                        .doOnSuccess(started -> Thread.startVirtualThread(() -> {
                            awaitForExit();
                            gone.tryEmitError(new IllegalStateException(
                                    "its program has ended; run `" + program.command() + "` yourself to see why"));
                        }))
                        .doOnError(gone::tryEmitError)
                        .onErrorComplete();
            }
        };
        transport.setStdErrorHandler(line ->
                lastComplaint = BoundedOutput.shorten(toolEnvironment.secrets().redact(line), 300));
        return transport;
    }

    private Tool define(McpSchema.Tool tool) {
        String name = ("mcp_" + entry.name() + "_" + tool.name()).replaceAll("[^A-Za-z0-9_]", "_");
        if (name.length() > LONGEST_NAME) {
            name = String.format(Locale.ROOT, "%.55s_%08x", name, name.hashCode());
        }
        return new Tool(
                name,
                Objects.requireNonNullElse(tool.description(), tool.name()),
                Json.MAPPER.writeValueAsString(tool.inputSchema()));
    }

    private List<Part> call(McpAsyncClient server, String tool, ToolArguments arguments) {
        Map<String, Object> values = Json.MAPPER.convertValue(arguments.json(), new TypeReference<>() {});
        McpSchema.CallToolResult result;
        try {
            result = await(server.callTool(
                    McpSchema.CallToolRequest.builder(tool).arguments(values).build()));
        } catch (RuntimeException e) {
            throw new ToolFailure(describe(e));
        }
        List<Part> parts = parts(result);
        if (Boolean.TRUE.equals(result.isError())) {
            throw new ToolFailure(Part.textOf(parts));
        }
        return parts;
    }

    private List<Part> parts(McpSchema.CallToolResult result) {
        List<String> texts = new ArrayList<>();
        List<Part> images = new ArrayList<>();
        for (McpSchema.Content content : result.content()) {
            switch (content) {
                case McpSchema.TextContent text -> texts.add(text.text());
                case McpSchema.ImageContent image
                when images.size() < MOST_IMAGES && image.data().length() <= LONGEST_IMAGE ->
                    images.add(new Part.Image("data:" + image.mimeType() + ";base64," + image.data(), null));
                case McpSchema.EmbeddedResource embedded
                when embedded.resource() instanceof McpSchema.TextResourceContents text -> texts.add(text.text());
                case McpSchema.ResourceLink link -> texts.add(link.uri());
                default -> texts.add("[" + content.type() + " content left out]");
            }
        }
        if (texts.isEmpty()) {
            Object structured = result.structuredContent();
            texts.add(structured == null ? "[no text]" : Json.MAPPER.writeValueAsString(structured));
        }
        List<Part> parts = new ArrayList<>(List.of(new Part.Text(String.join("\n", texts))));
        parts.addAll(images);
        return parts;
    }

    private String describe(Throwable failure) {
        Throwable cause = failure;
        while (cause.getCause() != null) {
            cause = cause.getCause();
        }
        String problem = cause instanceof TimeoutException
                ? "no answer in time"
                : Objects.requireNonNullElse(
                        cause.getMessage(), cause.getClass().getSimpleName());
        return entry + " failed: " + toolEnvironment.secrets().redact(problem)
                + (lastComplaint.isEmpty() ? "" : " (it last printed: " + lastComplaint + ")");
    }

    @Override
    public void close() {
        closed = true;
        McpAsyncClient opened = client;
        if (opened != null) {
            opened.closeGracefully().timeout(CLOSING).onErrorComplete().block();
        }
        if (entry.address() instanceof McpEntry.Program) {
            processTree.kill();
        }
    }
}
