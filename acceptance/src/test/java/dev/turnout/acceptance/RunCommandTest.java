package dev.turnout.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.turnout.cli.internal.Main;
import dev.turnout.delegation.internal.git.TrustedPrograms;
import dev.turnout.gateway.TestGateway;
import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import dev.turnout.wire.Format;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** {@code turnout run} on nothing but a routes file. */
class RunCommandTest {
    private static final String CHECK = "grep -x 42 answer.txt";

    private final FakeProvider provider = FakeProvider.builder().strict().start();

    @TempDir
    Path folder;

    private Path home;
    private Path project;
    private final Map<String, String> environment = new HashMap<>();

    @BeforeEach
    void plant() throws IOException {
        assumeTrue(
                TrustedPrograms.outside(folder, System.getenv()).find("bwrap").isPresent(), "needs bubblewrap");
        home = Files.createDirectory(folder.resolve("home"));
        project = Files.createDirectory(folder.resolve("project"));
        Files.writeString(project.resolve("answer.txt"), "0\n");
        Files.writeString(
                home.resolve("routes.toml"),
                TestGateway.routes(Format.OPENAI_CHAT).replace("BASE_URL", provider.baseUrl()));
        environment.putAll(Map.of(
                "PATH", System.getenv("PATH"), "HOME", folder.toString(), "PROVIDER_KEY", TestGateway.PROVIDER_KEY));
    }

    @AfterEach
    void stop() {
        provider.close();
    }

    private static FakeReply shell(String command) {
        return FakeReply.call("terminal", Json.object().put("command", command).toString());
    }

    /** The model runs this command whenever it is given work. */
    private void always(String model, String command) {
        provider.script(
                model,
                request -> request.json()
                                .at("/messages")
                                .valueStream()
                                .toList()
                                .getLast()
                                .path("role")
                                .asString()
                                .equals("tool")
                        ? FakeReply.text("done")
                        : shell(command));
    }

    private Command run(String... flags) {
        return Command.run(
                home,
                environment,
                Stream.concat(Stream.of("run", "Make the answer right", "-C", project.toString()), Stream.of(flags))
                        .toArray(String[]::new));
    }

    @Test
    void itClimbsFromTheRoutesWeakTargetToItsStrongOneAndReportsBoth() {
        always("weak-model", "echo 1 > answer.txt");
        always("strong-model", "echo 42 > answer.txt");

        Command run = run("--check", CHECK);

        assertThat(run.err())
                .containsSubsequence(
                        "On the untouched files, the check failed with status 1",
                        "Attempt 1",
                        "Attempt 2",
                        "The check passed");
        assertThat(run.out())
                .containsSubsequence(
                        "weak (weak-model), $",
                        "failed",
                        "strong (strong-model), $",
                        "passed",
                        "verified",
                        "Changed answer.txt (+1 -1)");
        assertThat(run.exit()).isZero();
        assertThat(project.resolve("answer.txt")).hasContent("42");
        assertThat(provider.requests("judge-model")).isEmpty();
        assertThat(Command.run(home, environment, "report", "--by", "option").out())
                .contains("pass rate", "per verified task", "Routing cost an estimated");
    }

    @Test
    void aFailedCheckExitsWithThreeHereAndInDelegate() throws IOException {
        always("weak-model", "echo 1 > answer.txt");
        always("strong-model", "echo 2 > answer.txt");
        provider.always("judge-model", FakeReply.text("{\"escalate\": false, \"reason\": \"fine\"}"));
        Path tasks = Files.writeString(
                folder.resolve("tasks.json"), "{\"goal\": \"Make the answer right\", \"check\": \"" + CHECK + "\"}");

        assertThat(run("--check", CHECK).exit()).isEqualTo(3);
        assertThat(Command.run(home, environment, "delegate", tasks.toString(), "-C", project.toString())
                        .exit())
                .isEqualTo(3);
        assertThat(project.resolve("answer.txt")).hasContent("0");
    }

    @Test
    void aCheckThatPassesAlreadyGetsATestFirstUnlessToldOtherwise() {
        always("weak-model", "echo 42 > answer.txt");
        assertThat(run("--check", "true", "--no-test-first", "--no-apply").out())
                .contains("no_regression", "Not applied", "Patch: ");

        provider.enqueue(
                "weak-model", shell("echo '" + CHECK + "' > test_new.sh"), FakeReply.text("Run `sh test_new.sh`."));

        assertThat(run("--check", "true").out())
                .contains("Test first on weak", "verified", "Changed answer.txt, test_new.sh");
    }

    @Test
    void theCapStopsItBeforeTheStrongModel() {
        always("weak-model", "echo 1 > answer.txt");

        Command run = run("--check", CHECK, "--max-usd", "0.05");

        assertThat(run.out()).contains("The cap of $0.05 is reached", "--max-usd");
        assertThat(run.exit()).isOne();
        assertThat(provider.requests("strong-model")).isEmpty();
    }

    @Test
    void anotherAgentWorksInTheSandboxThroughAGatewayOfEachRung() throws IOException {
        Path program =
                Files.writeString(Files.createDirectory(folder.resolve("bin")).resolve("claude"), """
                #!/usr/bin/env python3
                import json, os, sys, urllib.request
                assert "PROVIDER_KEY" not in os.environ
                body = {"model": "any", "max_tokens": 9, "messages": [{"role": "user", "content": sys.stdin.read()}]}
                headers = {"x-api-key": os.environ["ANTHROPIC_AUTH_TOKEN"], "content-type": "application/json"}
                request = urllib.request.Request(os.environ["ANTHROPIC_BASE_URL"] + "/v1/messages", json.dumps(body).encode(), headers)
                open("answer.txt", "w").write(json.load(urllib.request.urlopen(request))["content"][0]["text"])
                """);
        assertThat(program.toFile().setExecutable(true)).isTrue();
        environment.put("PATH", program.getParent() + ":/usr/bin:/bin");
        provider.always("weak-model", FakeReply.text("1").usage(1000, 0))
                .always("strong-model", FakeReply.text("42").usage(1000, 0));

        Command run = run("--check", CHECK, "--agent", "claude", "--json");

        JsonNode result = Json.MAPPER.readTree(run.out()).at("/results/0");
        assertThat(result.path("attempts").findValuesAsString("cost_usd"))
                .as(run.out())
                .containsExactly("0.002", "0.01");
        assertThat(provider.requests().getLast().userTexts().getFirst())
                .contains("Make the answer right", "protected", "earlier attempt");
        assertThat(project.resolve("answer.txt")).hasContent("42");
    }

    @ParameterizedTest
    @ValueSource(strings = {"TERM", "KILL"})
    void aSignalInMidAttemptLeavesTheFilesWholeAndNothingBehind(String signal) throws Exception {
        String mark = "600." + System.nanoTime();
        always("weak-model", "echo 42 > answer.txt; sleep " + mark);
        ProcessBuilder builder = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName(),
                        "run",
                        "Make the answer right",
                        "--check",
                        CHECK)
                .directory(project.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("out").toFile());
        builder.environment().clear();
        builder.environment().putAll(environment);
        builder.environment().put("TURNOUT_HOME", home.toString());
        Process process = builder.start();
        Optional<ProcessHandle> sleeper = Optional.empty();
        while (sleeper.isEmpty()) {
            assertThat(process.waitFor(20, TimeUnit.MILLISECONDS)).isFalse();
            sleeper = process.descendants()
                    .filter(each -> each.info().commandLine().orElse("").endsWith("/sleep " + mark))
                    .findFirst();
        }

        new ProcessBuilder("sh", "-c", "kill -" + signal + " " + process.pid())
                .start()
                .waitFor();

        assertThat(process.waitFor()).isNotZero();
        sleeper.get().onExit().join();
        Command.run(home, environment, "undo", "--list");
        assertThat(home.resolve("cache/scratch")).isEmptyDirectory();
        try (Stream<Path> files = Files.list(project)) {
            assertThat(files).singleElement().satisfies(file -> assertThat(file).hasContent("0"));
        }
    }

    @Test
    void theDemoShowsACheatFailingAndTheStrongModelPassing() {
        Command demo = Command.run(home, Map.of(), "demo", "run");

        assertThat(demo.out())
                .containsSubsequence(
                        "FAIL: 20/07/69", "Attempt 2", "verified", "protected files were left out: test_year.sh");
        assertThat(demo.exit()).isZero();
    }
}
