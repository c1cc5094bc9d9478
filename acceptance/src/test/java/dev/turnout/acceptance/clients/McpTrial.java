package dev.turnout.acceptance.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.acceptance.entrances.SixAndTwo;
import dev.turnout.gateway.TestGateway;
import dev.turnout.testkit.FakeCall;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.ReceivedRequest;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/** A real client, set up as docs/delegation.md says, whose scripted model hands the six-and-two batch to {@code turnout mcp}, or else one checked task, which climbs. */
record McpTrial(Trial trial, boolean http, boolean checked) {
    static final List<Agent> AGENTS = List.of(Agent.CLAUDE, Agent.CODEX, Agent.OPENCODE);

    private static final Map<String, Object> CHECKED_TASK =
            Map.of("tasks", List.of(Map.of("goal", "Fix add() in calc.py", "check", LadderTrial.CHECK)));
    private static final String TOKEN = "a-dummy-token-for-this-check";
    private static final String TOOL = "delegate_task";
    private static final String WAIT = "WaitForMcpServers";
    private static final String ANSWER = "The batch is done.";

    /** Longer than a client waits for a silent call. */
    private static final Duration LONG_THOUGHT = Duration.ofSeconds(70);

    /** Returns what went wrong. */
    List<String> run() throws IOException, InterruptedException {
        Map<String, String> environment = trial.quietEnvironment();
        try (SixAndTwo scene = new SixAndTwo(trial.folder(), http ? LONG_THOUGHT : Duration.ZERO);
                TestGateway gateway = TestGateway.start(trial.folder(), TestGateway.routes(trial.format()))) {
            gateway.provider.script("weak-model", this::lead);
            if (checked) {
                prepareLadder(scene);
            }
            environment.putAll(Map.of("TURNOUT_MCP_TOKEN", TOKEN, "PROVIDER_KEY", TestGateway.PROVIDER_KEY));
            Process server = http ? serve(scene, environment) : null;
            try {
                List<String> faults = new ArrayList<>(register(scene, server, environment));
                faults.addAll(Trial.finish(trial.start(launch(gateway), environment, scene.project)));
                faults.addAll(faults(scene, gateway.provider.requests()));
                return faults;
            } finally {
                if (server != null) {
                    server.destroy();
                    server.waitFor();
                }
            }
        }
    }

    private static void prepareLadder(SixAndTwo scene) throws IOException {
        LadderTrial.plant(scene.project);
        Path config = scene.home.resolve("config.yaml");
        Files.writeString(
                config, Files.readString(config).replace("delegation:\n", "delegation:\n  ladder: [fast, deep]\n"));
        scene.provider
                .always("small", FakeReply.text("It looks right to me."))
                .enqueue(
                        "large",
                        FakeReply.call(
                                "terminal", new JsonMapper().writeValueAsString(Map.of("command", LadderTrial.FIX))),
                        FakeReply.text("Fixed."));
    }

    private List<String> faults(SixAndTwo scene, List<ReceivedRequest> requests) throws IOException {
        Files.write(
                trial.folder().resolve("provider-requests.jsonl"),
                requests.stream().map(ReceivedRequest::body).toList());
        try {
            String text = requests.stream()
                    .flatMap(request -> request.toolResults().stream())
                    .map(ReceivedRequest.ToolResult::text)
                    .reduce((earlier, later) -> later)
                    .orElseThrow(() -> new AssertionError("the client's model got no tool result"));
            if (checked) {
                assertThat(text).contains("\"verification\":\"verified\"", "\"passed\":false", "\"applied\":true");
                assertThat(scene.project.resolve("calc.py")).content().contains("a + b");
            } else {
                scene.verify(text);
            }
        } catch (AssertionError | RuntimeException e) {
            return List.of(String.valueOf(e.getMessage()));
        }
        return Files.readString(trial.output()).contains(ANSWER)
                ? List.of()
                : List.of("the client did not print the answer");
    }

    /** Claude Code begins a turn while servers are still connecting, and offers its model a tool to wait for them. */
    private FakeReply lead(ReceivedRequest request) {
        List<String> called = request.toolCalls().stream().map(FakeCall::name).toList();
        if (request.toolNames().stream().anyMatch(name -> name.endsWith(TOOL))) {
            return called.stream().anyMatch(name -> name.endsWith(TOOL))
                    ? FakeReply.text(ANSWER)
                    : FakeReply.calls(Agent.namespaced(TOOL, checked ? CHECKED_TASK : SixAndTwo.arguments(), request));
        }
        return request.toolNames().contains(WAIT) && called.size() < 3
                ? FakeReply.call(WAIT, "{}")
                : FakeReply.text("The tool is not offered.");
    }

    private Process serve(SixAndTwo scene, Map<String, String> environment) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(turnout(), "mcp", "--port", "0").directory(scene.project.toFile());
        builder.environment().clear();
        builder.environment().putAll(environment);
        builder.environment().put("TURNOUT_HOME", scene.home.toString());
        return builder.start();
    }

    private static String addressOf(Process server) throws IOException {
        BufferedReader lines = server.errorReader(UTF_8);
        StringBuilder said = new StringBuilder();
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            if (line.contains("http://")) {
                return line.substring(line.indexOf("http://"));
            }
            said.append('\n').append(line);
        }
        throw new IOException("turnout mcp did not start:" + said);
    }

    private List<String> register(SixAndTwo scene, Process server, Map<String, String> environment)
            throws IOException, InterruptedException {
        if (trial.agent() != Agent.OPENCODE) {
            List<String> command = http ? addHttp(addressOf(server)) : addStdio(scene);
            return Trial.finish(trial.start(command, environment, scene.project));
        }
        Map<String, Object> entry = http
                ? Map.of(
                        "type",
                        "remote",
                        "url",
                        addressOf(server),
                        "headers",
                        Map.of("Authorization", "Bearer {env:TURNOUT_MCP_TOKEN}"))
                : Map.of(
                        "type",
                        "local",
                        "command",
                        List.of(turnout(), "mcp"),
                        "environment",
                        Map.of("TURNOUT_HOME", scene.home.toString()));
        new JsonMapper().writeValue(scene.project.resolve("opencode.json"), Map.of("mcp", Map.of("turnout", entry)));
        return List.of();
    }

    private List<String> addStdio(SixAndTwo scene) {
        return List.of(
                client(),
                "mcp",
                "add",
                "turnout",
                "--env",
                "TURNOUT_HOME=" + scene.home,
                "--env",
                "JAVA_HOME=" + System.getProperty("java.home"),
                "--",
                turnout(),
                "mcp");
    }

    private List<String> addHttp(String url) {
        return trial.agent() == Agent.CLAUDE
                ? List.of(
                        client(),
                        "mcp",
                        "add",
                        "--transport",
                        "http",
                        "turnout",
                        url,
                        "--header",
                        "Authorization: Bearer " + TOKEN)
                : List.of(
                        client(), "mcp", "add", "turnout", "--url", url, "--bearer-token-env-var", "TURNOUT_MCP_TOKEN");
    }

    private List<String> launch(TestGateway gateway) {
        String prompt = "Delegate the batch.";
        Stream<String> own = switch (trial.agent()) {
            case CLAUDE -> Stream.of("claude", "-p", prompt, "--allowedTools", "mcp__turnout");
            case CODEX ->
                Stream.of(
                        "codex",
                        "-c",
                        "mcp_servers.turnout.default_tools_approval_mode=\"approve\"",
                        "-c",
                        "mcp_servers.turnout.required=true",
                        "-c",
                        "mcp_servers.turnout.startup_timeout_sec=60",
                        "-c",
                        "mcp_servers.turnout.tool_timeout_sec=3600",
                        "exec",
                        "--skip-git-repo-check",
                        prompt);
            default -> trial.agent().arguments(prompt).stream();
        };
        return Stream.concat(
                        Stream.of(
                                turnout(),
                                "launch",
                                "--config",
                                trial.folder() + "/routes.toml",
                                "--url",
                                gateway.origin.toString(),
                                "--route",
                                "direct"),
                        own)
                .toList();
    }

    private String client() {
        return trial.installed() + "/node/node_modules/.bin/" + (trial.agent() == Agent.CLAUDE ? "claude" : "codex");
    }

    private String turnout() {
        return trial.root() + "/turnout";
    }
}
