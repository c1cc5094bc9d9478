package dev.turnout.acceptance.entrances;

import static dev.turnout.acceptance.entrances.McpStdioTest.HELLO;
import static dev.turnout.acceptance.entrances.McpStdioTest.ONE_TASK;
import static dev.turnout.acceptance.entrances.McpStdioTest.call;
import static dev.turnout.acceptance.entrances.McpStdioTest.request;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.cli.internal.common.ProcessEnvironment;
import dev.turnout.cli.internal.mcp.McpCommand;
import dev.turnout.delegation.internal.host.AgentRuntime;
import dev.turnout.delegation.internal.mcp.HttpServer;
import dev.turnout.delegation.internal.mcp.McpService;
import dev.turnout.delegation.internal.settings.Home;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.Gate;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class McpHttpTest {
    private static final String INITIALIZE = request(1, "initialize", HELLO);

    @TempDir
    Path folder;

    private final HttpClient http = HttpClient.newHttpClient();
    private SixAndTwo scene;
    private Running server;
    private URI address;
    private String token;

    @BeforeEach
    void prepare() throws IOException {
        scene = new SixAndTwo(folder);
        scene.configure("terminal: {backend: local}");
        server = new Running();
    }

    @AfterEach
    void end() throws IOException {
        http.shutdownNow();
        server.close();
        scene.close();
    }

    @Test
    void theSdksClientRunsTheBatch() throws Exception {
        serve();
        McpSyncClient client = McpClient.sync(HttpClientStreamableHttpTransport.builder(
                                address.resolve("/").toString())
                        .requestBuilder(HttpRequest.newBuilder().header("authorization", "Bearer " + token))
                        .build())
                .requestTimeout(Duration.ofSeconds(90))
                .initializationTimeout(Duration.ofSeconds(90))
                .build();
        try (client) {
            assertThat(client.initialize().instructions()).contains(scene.project.toString());
            McpSchema.CallToolResult result = client.callTool(McpSchema.CallToolRequest.builder("delegate_task")
                    .arguments(SixAndTwo.arguments())
                    .build());
            scene.verify(((McpSchema.TextContent) result.content().getFirst()).text());
        }
    }

    @Test
    void everyRequestNeedsTheTokenAndASession() throws Exception {
        serve();
        String session = session();
        assertThat(status(post(INITIALIZE, ""))).isEqualTo(200);
        assertThat(status(post(INITIALIZE, "").setHeader("authorization", "Bearer wrong")))
                .isEqualTo(401);
        assertThat(status(HttpRequest.newBuilder(address)
                        .header("mcp-session-id", session)
                        .DELETE()))
                .isEqualTo(401);
        assertThat(status(post(INITIALIZE, "").header("origin", "http://page.example")))
                .isEqualTo(403);
        assertThat(status(post("", session).GET())).isEqualTo(405);
        assertThat(status(post("{", session))).isEqualTo(400);
        String ping = request(2, "ping", Map.of());
        assertThat(status(post(ping, ""))).isEqualTo(400);
        assertThat(status(post(ping, session))).isEqualTo(200);
        assertThat(status(post("", session).DELETE())).isEqualTo(200);
        assertThat(status(post(ping, session))).isEqualTo(404);
    }

    @Test
    void aGivenTokenIsNotPrintedAndAWeakOneIsRefused() throws Exception {
        token = "a-token-that-the-user-chose";
        Files.writeString(scene.home.resolve(".env"), "TURNOUT_MCP_TOKEN=" + token);
        start(server);
        address = URI.create(server.awaitError("http://\\S+/mcp"));
        assertThat(status(post(INITIALIZE, ""))).isEqualTo(200);
        assertThat(server.err.toString(UTF_8)).doesNotContain(token);

        Files.writeString(scene.home.resolve(".env"), "TURNOUT_MCP_TOKEN=short");
        try (Running other = new Running()) {
            start(other);
            other.awaitError("16 or more");
            assertThat(other.finish()).isOne();
        }
    }

    @Test
    void aSilentCallIsKeptAliveSeenOnlyByItsSessionAndStoppedWhenItsClientLeaves() throws Exception {
        Gate never = new Gate();
        scene.provider.always("small", FakeReply.text("late").stall(never));
        token = "a-token-that-the-user-chose";
        AgentRuntime.Setup setup = new AgentRuntime.Setup(
                new Home(scene.home, scene.environment()),
                null,
                null,
                scene.project,
                true,
                InstantSource.system(),
                warning -> {});
        try (AgentRuntime host = AgentRuntime.open(setup);
                HttpServer direct =
                        HttpServer.start(new McpService(host, "0", Duration.ofMillis(20)), "127.0.0.1", 0, token)) {
            address = URI.create("http://127.0.0.1:" + direct.port() + "/mcp");
            String session = session();
            try (Stream<String> events = http.send(
                            post(request(2, "tools/call", call(ONE_TASK)), session)
                                    .build(),
                            HttpResponse.BodyHandlers.ofLines())
                    .body()) {
                never.awaitArrival();
                List<String> notices =
                        events.filter(line -> line.startsWith("data:")).limit(5).toList();
                assertThat(notices)
                        .hasSize(5)
                        .doesNotHaveDuplicates()
                        .allMatch(line -> line.contains("notifications/progress"));
                String list = request(3, "tools/call", call(Map.of("action", "list")));
                assertThat(send(post(list, session)).body()).contains("Run the command");
                assertThat(send(post(list, session())).body())
                        .contains("subagents")
                        .doesNotContain("Run the command");
            }
            scene.provider.takeRequest().awaitDisconnect();
        }
    }

    @Test
    void theLongestIdleSessionMakesRoom() throws Exception {
        serve();
        String oldest = session();
        String used = session();
        String ping = request(2, "ping", Map.of());
        for (int i = 0; i < 63; i++) {
            session();
        }
        assertThat(status(post(ping, oldest))).isEqualTo(404);
        assertThat(status(post(ping, used))).isEqualTo(200);
    }

    private void start(Running running) {
        running.start(
                new McpCommand(new ProcessEnvironment(scene.environment())),
                "--port",
                "0",
                "-C",
                scene.project.toString());
    }

    private void serve() throws Exception {
        start(server);
        address = URI.create(server.awaitError("http://127.0.0.1:\\d+/mcp"));
        token = server.awaitError("tnm_\\w{48}");
    }

    private String session() throws Exception {
        return send(post(INITIALIZE, "")).headers().firstValue("mcp-session-id").orElseThrow();
    }

    private HttpRequest.Builder post(String body, String session) {
        HttpRequest.Builder request = HttpRequest.newBuilder(address)
                .header("authorization", "Bearer " + token)
                .POST(HttpRequest.BodyPublishers.ofString(body));
        return session.isEmpty() ? request : request.header("mcp-session-id", session);
    }

    private HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
        return http.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    private int status(HttpRequest.Builder request) throws Exception {
        return send(request).statusCode();
    }
}
