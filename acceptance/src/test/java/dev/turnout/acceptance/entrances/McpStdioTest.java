package dev.turnout.acceptance.entrances;

import static dev.turnout.acceptance.entrances.SixAndTwo.JSON;
import static dev.turnout.acceptance.entrances.SixAndTwo.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.turnout.cli.internal.common.ProcessEnvironment;
import dev.turnout.cli.internal.mcp.McpCommand;
import dev.turnout.testkit.FakeReply;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class McpStdioTest {
    static final Map<String, Object> HELLO = Map.of(
            "protocolVersion",
            "2025-06-18",
            "capabilities",
            Map.of(),
            "clientInfo",
            Map.of("name", "test", "version", "1"));
    static final Map<String, Object> ONE_TASK = Map.of("tasks", List.of(Map.of("goal", "Run the command")));

    @TempDir
    Path folder;

    private SixAndTwo scene;
    private Running server;
    private Map<String, String> environment;

    @BeforeEach
    void prepare() throws IOException {
        scene = new SixAndTwo(folder);
        server = new Running();
        environment = new HashMap<>(scene.environment());
    }

    @AfterEach
    void end() throws IOException {
        server.close();
        scene.close();
    }

    @Test
    void theBatchRunsSideBySide() throws Exception {
        scene.configure("terminal: {backend: local}");
        connect();
        send(2, "tools/list", Map.of());
        JsonNode tool = response(2).at("/result/tools/0");
        assertThat(tool.at("/inputSchema/properties/tasks/items/properties/option/enum")
                        .toString())
                .isEqualTo("[\"fast\",\"deep\"]");
        assertThat(tool.toString()).doesNotContain("small", "large", SixAndTwo.KEY);

        send(3, "tools/call", call(SixAndTwo.arguments()));

        JsonNode result = response(3).path("result");
        assertThat(result.path("isError").asBoolean()).isFalse();
        scene.verify(result.at("/content/0/text").asString());
        assertThat(server.finish()).isZero();
        List<JsonNode> messages =
                server.out.toString(UTF_8).lines().map(JSON::readTree).toList();
        assertThat(messages.getLast().path("id").asInt()).isEqualTo(3);
        assertThat(messages.stream()
                        .filter(message -> message.has("method"))
                        .map(notice -> notice.at("/params/progress").asDouble())
                        .toList())
                .isSorted()
                .doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void cancellingOrLeavingEndsTheChildsCommand(boolean cancel) throws Exception {
        scene.configure("terminal: {backend: local}");
        Path pid = scene.hang();
        connect();
        send(2, "tools/call", call(ONE_TASK));
        assertThat(server.await(".*notifications/progress.*"))
                .contains("\"progressToken\":7", "0 of 1 tasks have ended");
        ProcessHandle command = Running.processIn(pid);

        if (cancel) {
            server.type("{\"jsonrpc\":\"2.0\",\"method\":\"notifications/cancelled\",\"params\":{\"requestId\":2}}\n");
            assertThat(Running.soon(() -> !Running.runs(command))).isTrue();
            send(3, "ping", Map.of());
            assertThat(response(3).has("result")).isTrue();
            assertThat(server.out.toString(UTF_8)).doesNotContain("\"id\":2,");
        }
        assertThat(server.finish()).isZero();
        assertThat(Running.runs(command)).isFalse();
    }

    @Test
    void commandsAreConfinedUnlessTheConfigSaysOtherwise() throws Exception {
        Process probe = new ProcessBuilder("sh", "-c", "bwrap --unshare-all --ro-bind / / --proc /proc true").start();
        assumeTrue(probe.waitFor() == 0, "needs bubblewrap, and the right to make namespaces");

        assertThat(commandGives("cat note-1.txt " + scene.home.resolve(".env")))
                .contains("fact-111", "No such file")
                .doesNotContain(SixAndTwo.KEY);
    }

    @Test
    void withoutBubblewrapNoCommandRuns() throws Exception {
        environment.put("PATH", folder.toString());

        assertThat(commandGives("echo ran > ran.txt")).contains("bwrap is not on the PATH", "terminal.backend local");
        assertThat(scene.project.resolve("ran.txt")).doesNotExist();
    }

    @Test
    void badMessagesAreAnsweredAndTheSessionGoesOn() throws Exception {
        start();
        send(7, "server/discover", Map.of());
        assertThat(response(7).at("/error/code").asInt()).isEqualTo(-32601);
        server.type("\r\nnot json\n[]\n{\"jsonrpc\":\"2.0\",\"id\":8,\"method\":\"initialize\"}\r\n");
        server.await("-32700");
        server.await("-32700");
        assertThat(response(8).at("/error/message").asString()).contains("initialize needs");
        send(1, "initialize", HELLO);
        send(2, "tools/call", Map.of("name", "other"));
        assertThat(response(2).has("error")).isTrue();

        send(3, "tools/call", call(Map.of("tasks", List.of(Map.of("goal", "Look it up", "option", "best")))));
        JsonNode refused = response(3).path("result");
        assertThat(refused.path("isError").asBoolean()).isTrue();
        assertThat(refused.at("/content/0/text").asString()).contains("use one of: fast, deep");

        scene.configure("plugins: {disabled: [advanced-delegation]}");
        send(4, "tools/call", call(ONE_TASK));
        assertThat(response(4).toString())
                .contains("`model_map` cannot run", "turnout plugins enable advanced-delegation");
        assertThat(scene.provider.requestCount()).isZero();
    }

    private String commandGives(String command) throws Exception {
        scene.provider.enqueue(
                "small", FakeReply.call("terminal", json(Map.of("command", command))), FakeReply.text("Done."));
        connect();
        send(2, "tools/call", call(ONE_TASK));
        response(2);
        return scene.provider.requests().getLast().toolResults().getLast().text();
    }

    static Map<String, Object> call(Map<String, Object> arguments) {
        return Map.of("name", "delegate_task", "arguments", arguments, "_meta", Map.of("progressToken", 7));
    }

    static String request(int id, String method, Map<String, Object> params) {
        return json(Map.of("jsonrpc", "2.0", "id", id, "method", method, "params", params));
    }

    private void start() {
        server.start(
                new McpCommand(new ProcessEnvironment(environment), server.in, () -> server.out),
                "-C",
                scene.project.toString());
    }

    private void connect() throws Exception {
        start();
        send(1, "initialize", HELLO);
        assertThat(response(1).at("/result/protocolVersion").asString()).isEqualTo("2025-06-18");
        server.type("{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}\n");
    }

    private void send(int id, String method, Map<String, Object> params) throws IOException {
        server.type(request(id, method, params) + "\n");
    }

    private JsonNode response(int id) throws Exception {
        return JSON.readTree(server.await("\\{\"jsonrpc\":\"2.0\",\"id\":" + id + ",.*\n"));
    }
}
