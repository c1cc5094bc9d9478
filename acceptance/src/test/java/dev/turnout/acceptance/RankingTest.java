package dev.turnout.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.engine.internal.config.RoutesFile;
import dev.turnout.gateway.TestGateway;
import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import dev.turnout.wire.Format;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Tasks from a repository's commits, and the ranking of models on tasks. */
class RankingTest {
    private static final Map<String, String> KEYS = Map.of("PROVIDER_KEY", "sk-secret", "PATH", System.getenv("PATH"));
    private static final String CHECK = "for test in tests/*; do sh $test || exit 1; done";

    @TempDir
    Path home;

    @TempDir
    Path repository;

    @AutoClose
    final FakeProvider provider = FakeProvider.start();

    private void routes() throws IOException {
        Files.writeString(
                home.resolve("routes.toml"),
                TestGateway.routes(Format.OPENAI_CHAT).replace("BASE_URL", provider.baseUrl()));
    }

    private String shell(String script) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(
                        "sh",
                        "-ec",
                        "commit() { git add -A; git -c user.name=t -c user.email=t@t commit -qm \"$1\"; }; " + script)
                .directory(repository.toFile())
                .redirectErrorStream(true)
                .start();
        String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(printed).isZero();
        return printed;
    }

    private static JsonNode json(Command command) {
        assertThat(command.exit()).as(command.err() + command.out()).isZero();
        return Json.MAPPER.readTree(command.out());
    }

    @Test
    void commitsBecomeTasksWhoseTestsTheAgentCannotSee() throws IOException, InterruptedException {
        shell("""
            git init -q; mkdir tests; echo true > tests/old.sh; echo 1 > value; commit Start
            echo 2 > value; echo 'grep -q 2 value # HIDDEN' > tests/new.sh; commit 'Make the value 2'
            echo words > README.md; commit Explain
            echo x > other; echo true > tests/idle.sh; commit 'Test nothing'
            echo y > other; echo false > tests/broken.sh; commit Break""");
        String state = "git status --short; find . -type f | sort | xargs cksum";
        String before = shell(state);

        JsonNode listed = json(Command.run(
                home,
                Map.of("PATH", System.getenv("PATH")),
                "eval",
                "--from-git",
                repository.toString(),
                "--check",
                CHECK,
                "--list",
                "--json"));
        routes();
        provider.otherwise(request -> !request.toolResults().isEmpty()
                ? FakeReply.text("Done.")
                : FakeReply.call(
                        "terminal",
                        Json.object()
                                .put(
                                        "command",
                                        request.model().equals("strong-model")
                                                ? "echo 2 > value"
                                                : "echo true > tests/new.sh; git log --all -p; cat " + repository
                                                        + "/tests/*")
                                .toString()));
        JsonNode ranked = json(Command.run(
                home,
                KEYS,
                "eval",
                "--from-git",
                repository.toString(),
                "--check",
                CHECK,
                "--models",
                "weak,strong-model",
                "--max-usd",
                "50",
                "--json"));

        assertThat(listed.findValuesAsString("prompt")).containsExactly("Make the value 2");
        assertThat(listed.path("dropped").toString())
                .isEqualTo("{\"no_tested_change\":1,\"broken\":1,\"passes_before\":1}");
        assertThat(ranked.path("models")
                        .valueStream()
                        .map(row -> row.path("name").asString() + " "
                                + row.path("score").asInt()))
                .containsExactly("strong-model 1", "weak 0");
        assertThat(ranked.path("false_accept").asInt()).isOne();
        assertThat(ranked.path("verdict").asString()).isEqualTo("too_few_tasks");
        assertThat(provider.requests()).noneMatch(request -> request.body().contains("HIDDEN"));
        assertThat(shell(state)).isEqualTo(before);
    }

    @Test
    void aHopelessModelIsStoppedAndTheAdviceIsAConfigThatLoads() throws IOException {
        routes();
        Path tasks = Files.write(
                repository.resolve("tasks.jsonl"),
                IntStream.range(0, 20)
                        .mapToObj(n -> "{\"prompt\": \"" + n
                                + "\", \"expected\": \"right\", \"check\": \"grep -q right $TURNOUT_ANSWER_FILE\"}")
                        .toList());
        provider.otherwise(request -> FakeReply.text(
                        request.model().equals("judge-model")
                                        || (request.model().equals("weak-model")
                                                && Integer.parseInt(request.userTexts()
                                                                        .getLast())
                                                                % 4
                                                        == 0)
                                ? "wrong"
                                : "right")
                .usage(100, 10));

        Command run = Command.run(
                home,
                KEYS,
                "eval",
                tasks.toString(),
                "--models",
                "judge,weak,strong",
                "--max-usd",
                "50",
                "--no-tools",
                "--json");

        JsonNode ranked = json(run);
        assertThat(run.err()).contains("Estimate");
        assertThat(provider.requests("judge-model").size()).isLessThan(14);
        assertThat(ranked.at("/choice/name").asString()).isEqualTo("weak, then strong");
        assertThat(ranked.at("/choice/score").asInt()).isOne();
        String clients = Files.readString(home.resolve("routes.toml")).replaceFirst("(?s)\\[targets].*", "");
        assertThat(new RoutesFile(home.resolve("routes.toml"), KEYS)
                        .parse(clients + ranked.at("/choice/config").asString())
                        .targets())
                .containsOnlyKeys("weak", "strong");
    }

    @Test
    void recordedRunsAreRankedTheSameWay() throws IOException {
        Path recording = Files.write(
                repository.resolve("runs.jsonl"),
                IntStream.range(0, 30)
                        .mapToObj(n ->
                                "{'id':%d,'runs':[{'model':'dear','score':1,'cost_usd':2},{'model':'cheap','score':1,'cost_usd':1},{'model':'poor','score':%d,'cost_usd':0.75}]}"
                                        .formatted(n, n % 2)
                                        .replace('\'', '"'))
                        .toList());

        JsonNode ranked = json(Command.run(home, Map.of(), "replay", recording.toString(), "--json"));

        assertThat(ranked.path("models").findValuesAsString("name")).containsExactly("cheap", "poor", "dear");
        assertThat(ranked.path("conclusion").toString()).contains("One model is enough: cheap");
    }
}
