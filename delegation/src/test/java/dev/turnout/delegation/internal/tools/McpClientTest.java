package dev.turnout.delegation.internal.tools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.turnout.wire.Part;
import dev.turnout.wire.Tool;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** The tools of MCP servers, against two small servers that share no code with the client. */
class McpClientTest extends Bench {
    private static final String HELLO = """
            {"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"s","version":"1"}}""";
    private static final String TOOLS = Stream.of("show-env", "fail", "hang", "picture")
            .map(name -> "{\"name\":\"" + name + "\",\"inputSchema\":{\"type\":\"object\"}}")
            .collect(Collectors.joining(",", "{\"tools\":[", "]}"));
    private static final String SERVER = """
            sleep "$1" &
            while read -r line; do
              [[ $line =~ \\"id\\":(\\"[^\\"]*\\"|[0-9]+) ]] || continue
              case $line in
                *'"initialize"'*) result='%s' ;;
                *tools/list*) result='%s' ;;
                *show-env*) result='{"content":[{"type":"text","text":"'$(env | tr -d '"\\\\' | tr '\\n' ' ')'"}]}' ;;
                *'"fail"'*) result='{"isError":true,"content":[{"type":"text","text":"no such ticket"}]}' ;;
                *picture*) result='{"content":[{"type":"image","mimeType":"image/png","data":"AAAA"}]}' ;;
                *) touch hanging; continue ;;
              esac
              echo '{"jsonrpc":"2.0","id":'"${BASH_REMATCH[1]}"',"result":'"$result"'}'
            done
            """.formatted(HELLO, TOOLS);

    private final String nap = "86401." + ProcessHandle.current().pid();

    private List<String> openDesk(String settings) throws IOException {
        write("server.sh", SERVER);
        return offered(
                open("mcp_servers: {desk: {command: bash, args: [server.sh, '" + nap + "'], " + settings + "}}"));
    }

    private static List<String> offered(Toolbox toolbox) {
        return toolbox.definitions().stream()
                .map(Tool::name)
                .filter(name -> name.startsWith("mcp_"))
                .toList();
    }

    @Test
    void runsAProgramsToolsWithoutGivingItOurKeysAndEndsIt() throws Exception {
        dotEnv.put("DESK_TOKEN", "the-desks-own-secret");
        assertThat(openDesk("env: {TOKEN: '${DESK_TOKEN}', REGION: north}, tools: {exclude: [h*]}"))
                .containsExactly("mcp_desk_show_env", "mcp_desk_fail", "mcp_desk_picture");
        assertThat(call("mcp_desk_show_env"))
                .contains("REGION=north", "TOKEN=[redacted]")
                .doesNotContain("planted", "MAVEN");
        assertThat(result("mcp_desk_fail"))
                .matches(Part.ToolResult::error)
                .extracting(Part.ToolResult::text)
                .isEqualTo("Error: no such ticket");
        assertThat(result("mcp_desk_picture").content()).contains(new Part.Image("data:image/png;base64,AAAA", null));
        assertThat(running(nap)).isNotEmpty();
        closeAll();
        assertThat(running(nap)).isEmpty();
    }

    @Test
    void aCallThatHangsCanBeInterruptedAndTheServerGoesOn() throws Exception {
        openDesk("timeout: 300");
        FutureTask<String> hanging = new FutureTask<>(() -> call("mcp_desk_hang"));
        Thread caller = Thread.startVirtualThread(hanging);
        while (Files.notExists(project.resolve("hanging"))) {
            Thread.sleep(5);
        }
        caller.interrupt();
        assertThatThrownBy(hanging::get).hasCauseInstanceOf(InterruptedException.class);
        assertThat(call("mcp_desk_fail")).contains("no such ticket");
    }

    @Test
    void siblingsMayCallAtOnce() throws Exception {
        openDesk("timeout: 60");
        try (ExecutorService siblings = Executors.newVirtualThreadPerTaskExecutor()) {
            for (Future<String> answer :
                    siblings.invokeAll(Collections.<Callable<String>>nCopies(40, () -> call("mcp_desk_fail")))) {
                assertThat(answer.get()).isEqualTo("Error: no such ticket");
            }
        }
    }

    @Test
    void aServerThatCannotStartIsAWarning() {
        assertThat(offered(open("mcp_servers: {gone: {command: ./absent}, idle: {command: ./absent, enabled: false}}")))
                .isEmpty();
        assertThat(warnings)
                .singleElement()
                .asString()
                .contains("MCP server gone failed", "No such file", "without its tools");
    }

    @Test
    void aServerThatExitsIsNotWaitedFor() {
        assertThat(offered(open("mcp_servers: {brief: {command: sh, args: [-c, 'read hello; exit 3']}}")))
                .isEmpty();
        assertThat(warnings).singleElement().asString().contains("MCP server brief failed", "its program has ended");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                                          | needs either `command` or `url`
            {url: ftp://localhost}                      | must begin with http
            {command: x, env: {A: "${ABSENT}"}}         | ABSENT is not set
            {command: x, env: {A: "${OPENAI_API_KEY}"}} | holds a key
            {comand: x}                                 | did you mean `command`
            """)
    void refusesABadEntry(String entry, String problem) {
        assertThatThrownBy(() -> open("mcp_servers: {desk: " + entry + "}"))
                .hasMessageContaining("desk")
                .hasMessageContaining(problem);
    }

    @Test
    void speaksHttpWithItsHeaders() throws Exception {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/desk/mcp", McpClientTest::answer);
        server.start();
        try {
            String url = "http://localhost:" + server.getAddress().getPort() + "/desk/mcp";
            assertThat(offered(open("mcp_servers: {web: {url: '" + url
                            + "', headers: {X-Desk: front}, tools: {include: [fail]}}}")))
                    .containsExactly("mcp_web_fail");
            assertThat(call("mcp_web_fail", "ticket", 7)).isEqualTo("ticket 7 at front");
            closeAll();
        } finally {
            server.stop(0);
        }
    }

    private static void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            JsonNode request = Json.MAPPER.readTree(exchange.getRequestBody());
            if (!request.has("id")) {
                exchange.sendResponseHeaders(exchange.getRequestMethod().equals("POST") ? 202 : 405, -1);
                return;
            }
            String result = switch (request.path("method").asString()) {
                case "initialize" -> HELLO;
                case "tools/list" -> TOOLS;
                default ->
                    "{\"content\":[{\"type\":\"text\",\"text\":\"ticket %s at %s\"}]}"
                            .formatted(
                                    request.at("/params/arguments/ticket"),
                                    exchange.getRequestHeaders().getFirst("X-Desk"));
            };
            byte[] body = "{\"jsonrpc\":\"2.0\",\"id\":%s,\"result\":%s}"
                    .formatted(request.path("id"), result)
                    .getBytes(UTF_8);
            exchange.getResponseHeaders().add("Content-Type", "application/json");
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
        }
    }
}
