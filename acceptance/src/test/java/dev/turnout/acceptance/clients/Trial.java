package dev.turnout.acceptance.clients;

import dev.turnout.gateway.TestGateway;
import dev.turnout.routing.Receipt;
import dev.turnout.testkit.FakeUsage;
import dev.turnout.testkit.ReceivedRequest;
import dev.turnout.wire.Format;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/**
 * One client working through the task, on providers of one API.
 *
 * @param root the checkout
 * @param folder takes the client's home, its project and all logs
 */
record Trial(Agent agent, Format format, Path root, Path installed, Path folder) {
    private static final int MINUTES = 3;

    private static final List<String> QUIETING = List.of(
            "DISABLE_TELEMETRY",
            "DISABLE_ERROR_REPORTING",
            "DISABLE_AUTOUPDATER",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
            "OPENCODE_DISABLE_AUTOUPDATE",
            "OPENCODE_DISABLE_MODELS_FETCH",
            "OPENCODE_DISABLE_LSP_DOWNLOAD",
            "OPENCODE_DISABLE_DEFAULT_PLUGINS",
            "OPENCODE_DISABLE_SHARE");

    private static final String QUIET_CODEX = """
            check_for_update_on_startup = false
            analytics.enabled = false
            feedback.enabled = false
            features.plugins = false
            """;

    /** Returns what went wrong. */
    List<String> run() throws IOException, InterruptedException {
        Task task = new Task(agent, folder.resolve("project"));
        try (TestGateway gateway = TestGateway.start(folder, TestGateway.routes(format))) {
            List<Receipt> receipts = new CopyOnWriteArrayList<>();
            gateway.gateway.engine().observe(report -> receipts.add(report.receipt()));
            task.prepare(gateway.provider);
            List<String> faults = new ArrayList<>(finish(start(task, gateway.origin.toString())));
            gateway.awaitIdle();
            Files.write(
                    folder.resolve("receipts.jsonl"),
                    receipts.stream().map(Receipt::toJson).toList());
            Files.write(
                    folder.resolve("provider-requests.jsonl"),
                    gateway.provider.requests().stream()
                            .map(ReceivedRequest::body)
                            .toList());
            faults.addAll(task.faults(gateway.provider, Files.readString(output())));
            faults.addAll(unaccounted(receipts, gateway.provider.billed()));
            return faults;
        }
    }

    private static List<String> unaccounted(List<Receipt> receipts, FakeUsage billed) {
        long tokens = receipts.stream()
                .flatMap(receipt -> receipt.calls().stream())
                .map(Receipt.Attempt::usage)
                .filter(Objects::nonNull)
                .mapToLong(usage -> usage.input() + usage.output())
                .sum();
        long expected = billed.input() + billed.output();
        return tokens == expected
                ? List.of()
                : List.of("receipts hold " + tokens + " of " + expected + " billed tokens");
    }

    private Process start(Task task, String url) throws IOException {
        Map<String, String> environment = quietEnvironment();
        List<String> command = new ArrayList<>();
        if (agent.launched()) {
            environment.put("PROVIDER_KEY", TestGateway.PROVIDER_KEY);
            command.addAll(List.of(root + "/turnout", "launch", "--config", folder + "/routes.toml", "--url", url));
        } else {
            environment.putAll(Map.of("OPENAI_BASE_URL", url + "/v1", "OPENAI_API_KEY", "dummy"));
            command.addAll(List.of(installed + "/python/bin/python", root + "/acceptance/clients/deep_agent.py"));
        }
        command.addAll(agent.arguments(Task.PROMPT));
        return start(command, environment, task.project());
    }

    Process start(List<String> command, Map<String, String> environment, Path directory) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectInput(new File("/dev/null"))
                .redirectOutput(output().toFile())
                .redirectError(ProcessBuilder.Redirect.appendTo(
                        folder.resolve("client.err").toFile()));
        builder.environment().clear();
        builder.environment().putAll(environment);
        return builder.start();
    }

    static List<String> finish(Process client) throws InterruptedException {
        if (!client.waitFor(MINUTES, TimeUnit.MINUTES)) {
            client.descendants().forEach(ProcessHandle::destroyForcibly);
            client.destroyForcibly();
            return List.of("the client was still running after " + MINUTES + " minutes");
        }
        return client.exitValue() == 0 ? List.of() : List.of("the client exited with " + client.exitValue());
    }

    Map<String, String> quietEnvironment() throws IOException {
        Path home = folder.resolve("home");
        Files.writeString(Files.createDirectories(home.resolve(".codex")).resolve("config.toml"), QUIET_CODEX);
        Map<String, String> environment = new HashMap<>();
        QUIETING.forEach(name -> environment.put(name, "1"));
        environment.put("LANGSMITH_TRACING", "false");
        environment.put("HOME", home.toString());
        environment.put("JAVA_HOME", System.getProperty("java.home"));
        environment.put("PATH", installed + "/node/node_modules/.bin:" + System.getenv("PATH"));
        return environment;
    }

    Path output() {
        return folder.resolve("client.out");
    }
}
