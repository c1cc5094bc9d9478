package dev.turnout.acceptance.clients;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/** {@code turnout launch} with no gateway running. Each method returns what went wrong. */
record LaunchTrial(Trial trial) {
    private static final String LOGIN = "sk-ant-oat01-a-made-up-login";
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    /** A forced model answers, with the client's own login, which the cheap model's provider never sees. */
    List<String> forcedModelOnASubscription() throws IOException, InterruptedException {
        try (FakeProvider vendor = FakeProvider.start().otherwise(request -> FakeReply.text("From the plan"));
                FakeProvider cheap =
                        FakeProvider.start().otherwise(request -> FakeReply.text("From the cheap model"))) {
            Map<String, String> environment = prepare(vendor, cheap);
            logIn(environment);
            List<String> faults = new ArrayList<>();
            for (String model : List.of("auto", "auto:strong")) {
                List<String> command = new ArrayList<>(List.of(trial.root() + "/turnout", "launch"));
                command.addAll(trial.agent().arguments("Say hello"));
                command.addAll(List.of("--model", model));
                faults.addAll(Trial.finish(trial.start(command, environment, project())));
                expect(
                        faults,
                        Files.readString(trial.output()),
                        model.equals("auto") ? "From the cheap model" : "From the plan");
                expect(faults, Files.readString(trial.folder().resolve("client.err")), "Turnout: 1 turn");
            }
            expect(
                    faults,
                    vendor.requests().stream()
                            .map(request -> request.header("authorization"))
                            .toList()
                            .toString(),
                    LOGIN);
            if (cheap.requests().stream().anyMatch(request -> (request.headers() + request.body()).contains(LOGIN))) {
                faults.add("the login reached another provider");
            }
            if (vendor.requests().stream()
                    .anyMatch(request -> request.headers().toString().contains("tnt_"))) {
                faults.add("the gateway's key reached the vendor");
            }
            return faults;
        }
    }

    /** In a terminal, the client's picker offers the targets, and Claude Code shows our status line below the user's own. */
    List<String> inATerminal() throws IOException, InterruptedException {
        try (FakeProvider provider = FakeProvider.start()
                .otherwise(request -> FakeReply.text("Greetings").usage(1000, 100))) {
            Map<String, String> environment = prepare(provider, provider);
            if (trial.agent() == Agent.CLAUDE) {
                logIn(environment);
            } else {
                // With a login, Codex's own interface does not start unless it reaches OpenAI.
                Path routes = Path.of(environment.get("HOME"), ".turnout/routes.toml");
                Files.writeString(routes, Files.readString(routes).replace(", forward_auth = true", ""));
            }
            environment.put("TERM", "xterm-256color");
            Path home = Path.of(environment.get("HOME"));
            Files.writeString(
                    home.resolve(".claude.json"),
                    "{\"hasCompletedOnboarding\": true, \"projects\": {\"" + project()
                            + "\": {\"hasTrustDialogAccepted\": true}}}");
            Files.writeString(
                    Files.createDirectories(home.resolve(".claude")).resolve("settings.json"),
                    "{\"statusLine\": {\"type\": \"command\", \"command\": \"echo MyOwnLine\"}}");
            Files.writeString(
                    home.resolve(".codex/config.toml"),
                    "[projects.\"" + project() + "\"]\ntrust_level = 'trusted'\n",
                    StandardOpenOption.APPEND);
            boolean claude = trial.agent() == Agent.CLAUDE;
            ProcessBuilder builder = new ProcessBuilder(
                            "script",
                            "-qfec",
                            "stty cols 160 rows 40; exec " + trial.root() + "/turnout launch "
                                    + (claude ? "claude" : "codex"),
                            "/dev/null")
                    .directory(project().toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(trial.output().toFile());
            builder.environment().clear();
            builder.environment().putAll(environment);
            Process terminal = builder.start();
            try (OutputStream keys = terminal.getOutputStream()) {
                List<String> faults = new ArrayList<>();
                await(faults, claude ? "no turn yet" : "auto");
                type(keys, "Say hello");
                for (String shown : claude
                        ? List.of("Greetings", "MyOwnLine", "weak-model", "$0.00", "by default")
                        : List.of("Greetings")) {
                    await(faults, shown);
                }
                type(keys, "/model");
                for (String shown : List.of("Always weak-model", "Always strong-model")) {
                    await(faults, shown);
                }
                return faults;
            } finally {
                terminal.descendants().forEach(ProcessHandle::destroyForcibly);
                terminal.destroyForcibly();
            }
        }
    }

    private static void type(OutputStream keys, String line) throws IOException, InterruptedException {
        // Without the pauses a client takes the keys for pasted text.
        for (String part : List.of(line, "\r")) {
            Thread.sleep(1500);
            keys.write(part.getBytes(UTF_8));
            keys.flush();
        }
    }

    private void await(List<String> faults, String text) throws IOException, InterruptedException {
        Instant deadline = Instant.now().plus(faults.isEmpty() ? PATIENCE : Duration.ZERO);
        while (!new String(Files.readAllBytes(trial.output()), UTF_8)
                .replaceAll("\\e\\[[\\d;?]*[A-Za-z]|\\s", "")
                .contains(text.replace(" ", ""))) {
            if (Instant.now().isAfter(deadline)) {
                faults.add("the screen never showed: " + text);
                return;
            }
            Thread.sleep(200);
        }
    }

    private Map<String, String> prepare(FakeProvider vendor, FakeProvider cheap) throws IOException {
        Map<String, String> environment = trial.quietEnvironment();
        Files.writeString(
                Files.createDirectories(Path.of(environment.get("HOME"), ".turnout"))
                        .resolve("routes.toml"),
                """
            schema_version = 1
            llm_clients.plan = { format = "%s", base_url = "%s", forward_auth = true }
            llm_clients.cheap = { format = "openai_chat", base_url = "%s" }
            targets.weak = { id = "weak-model", llm_client = "cheap", price = { input = 1, output = 2 } }
            targets.strong = { id = "strong-model", llm_client = "plan", billing = "subscription" }
            routes.auto = { id = "auto", type = "auto", efficient_target = "weak", capable_target = "strong" }
            """.formatted(trial.format().key(), vendor.baseUrl(), cheap.baseUrl()));
        Files.createDirectories(project());
        return environment;
    }

    private static void logIn(Map<String, String> environment) throws IOException {
        environment.put("CLAUDE_CODE_OAUTH_TOKEN", LOGIN);
        String claims = Base64.getUrlEncoder()
                .withoutPadding()
                .encodeToString(
                        "{\"https://api.openai.com/auth\": {\"chatgpt_plan_type\": \"plus\", \"chatgpt_account_id\": \"made-up\"}}"
                                .getBytes(UTF_8));
        ObjectNode auth = Json.object()
                .put("auth_mode", "chatgpt")
                .put("last_refresh", Instant.now().toString());
        auth.putObject("tokens")
                .put("id_token", "e30." + claims + ".e30")
                .put("access_token", LOGIN)
                .put("refresh_token", "made-up")
                .put("account_id", "made-up");
        Files.writeString(Path.of(environment.get("HOME"), ".codex/auth.json"), auth.toString());
    }

    private Path project() {
        return trial.folder().resolve("project");
    }

    private static void expect(List<String> faults, String text, String part) {
        if (!text.contains(part)) {
            faults.add("missing: " + part);
        }
    }
}
