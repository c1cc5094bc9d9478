package dev.turnout.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.gateway.TestGateway;
import dev.turnout.lab.internal.present.SavedResults;
import dev.turnout.routing.internal.recording.RecordedRun;
import dev.turnout.routing.internal.recording.Recordings;
import dev.turnout.testkit.Api;
import dev.turnout.testkit.FakeError;
import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import dev.turnout.wire.Format;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** {@code turnout eval}, against a provider whose cheap model fails the hard tasks. */
class EvalTest {
    /** One request to the run's gateway, under one session id for every run, with nothing but bash. */
    private static final String ASK = """
            ask() {
                body='{"model": "any", "messages": [{"role": "user", "content": "'$(cat "$TURNOUT_PROMPT_FILE")'"}]}'
                exec 3<>"/dev/tcp/127.0.0.1/${TURNOUT_URL##*:}"
                printf 'POST /v1/chat/completions HTTP/1.0\\r\\nhost: 127.0.0.1\\r\\nauthorization: Bearer %s\\r\\n' "$1" >&3
                printf 'x-session-id: same\\r\\ncontent-type: application/json\\r\\ncontent-length: %s\\r\\n\\r\\n%s' ${#body} "$body" >&3
                cat <&3
            }
            """;

    @TempDir
    Path home;

    @TempDir
    Path project;

    private final FakeProvider provider = FakeProvider.builder().strict().start();
    private final Map<String, String> variables =
            new HashMap<>(Map.of("PROVIDER_KEY", TestGateway.PROVIDER_KEY, "PATH", System.getenv("PATH")));

    @BeforeEach
    void script() throws IOException {
        routes("escalation = { confirmations = 1 }");
        provider.script(
                "weak-model",
                request ->
                        FakeReply.text(hard(request.userTexts()) ? "41" : "42").usage(1000, 100));
        provider.always("strong-model", FakeReply.text("I am sure.\n**42**").usage(1000, 100));
        provider.script(
                "judge-model",
                request -> FakeReply.text("{\"escalate\": " + hard(request.userTexts()) + ", \"reason\": \"r\"}")
                        .usage(100, 10));
    }

    @AfterEach
    void close() {
        try (provider) {
            provider.awaitIdle();
        }
    }

    private static boolean hard(List<String> texts) {
        return texts.stream().anyMatch(text -> text.contains("HARD"));
    }

    private void routes(String escalation) throws IOException {
        Files.writeString(
                home.resolve("routes.toml"),
                TestGateway.routes(Format.OPENAI_CHAT, "max_retries = 0", "")
                        .replace("BASE_URL", provider.baseUrl().toString())
                        .replace("llm_client = \"fake\",", "llm_client = \"fake\", max_output_tokens = 100,")
                        .replace("escalation = {}", escalation));
    }

    private String tasks(String... lines) throws IOException {
        return Files.write(project.resolve("tasks.jsonl"), List.of(lines)).toString();
    }

    private String sums(int hard, int easy) throws IOException {
        return tasks(IntStream.range(0, hard + easy)
                .mapToObj(
                        i -> "{\"prompt\": \"%s sum %d\", \"expected\": 42}".formatted(i < hard ? "HARD" : "plain", i))
                .toArray(String[]::new));
    }

    private Command run(String... arguments) {
        return Command.run(home, variables, arguments);
    }

    private JsonNode eval(int exit, String source, String flags, String... more) {
        Command command =
                run(Stream.of(Stream.of("eval", "--json", source), Stream.of(flags.split(" ")), Stream.of(more))
                        .flatMap(part -> part)
                        .toArray(String[]::new));
        assertThat(command.exit()).as(command.err() + command.out()).isEqualTo(exit);
        return Json.MAPPER.readTree(command.out());
    }

    private static List<String> each(JsonNode list, String field) {
        return list.valueStream().map(entry -> entry.get(field).asString()).toList();
    }

    @Test
    void itMeasuresAllThreeAndLeavesARecordingAndAResult() throws IOException {
        String tasks = sums(6, 2);
        JsonNode found = eval(0, tasks, "--max-usd 5 --runs 2 --margin 40");

        assertThat(found.get("verdict").asString()).isEqualTo("route");
        assertThat(each(found.get("policies"), "score")).containsExactly("0.25", "1.0", "1.0");
        assertThat(each(found.get("policies"), "cost_usd_per_task")).containsExactly("0.0012", "0.012", "0.01026");
        assertThat(found.at("/policies/0/cost_usd_per_completed_task").decimalValue())
                .isEqualByComparingTo("0.0048");
        assertThat(each(found.at("/policies/2/targets"), "calls")).containsExactly("12", "16", "16");
        assertThat(found.at("/policies/2/targets/2/call_share").isNull()).isTrue();
        assertThat(found.get("spent_usd").decimalValue())
                .isEqualByComparingTo("0.37536")
                .isEqualByComparingTo(Json.MAPPER
                        .readTree(run("report", "--json").out())
                        .at("/total/cost_usd")
                        .decimalValue());

        Command replay = run(
                "replay",
                found.at("/recordings/1").asString(),
                "--weak",
                "weak-model",
                "--strong",
                "strong-model",
                "--json");
        assertThat(each(Json.MAPPER.readTree(replay.out()).get("policies"), "score"))
                .startsWith("0.25", "1.0");
        RecordedRun routed = Recordings.readAll(
                        Path.of(found.at("/recordings/0").asString()))
                .getFirst()
                .run("auto")
                .orElseThrow();
        assertThat(routed.messages().getLast().model()).endsWith("-model");
        assertThat(new SavedResults(home, InstantSource.system()).all())
                .extracting(SavedResults.Result::command)
                .contains("eval");

        long calls = provider.requestCount();
        Path page = project.resolve("page.html");
        assertThat(run("eval", tasks, "--max-usd", "0", "--runs", "2", "--html", page.toString())
                        .out())
                .contains("Too few tasks to tell", "judge (judge)");
        assertThat(Files.readString(page)).contains("<svg");
        assertThat(provider.requestCount()).isEqualTo(calls);
    }

    @Test
    void theCapHoldsAcrossSittingsAndNothingDoneIsPaidForTwice() throws IOException {
        String tasks = sums(0, 4);
        String flags = "--runs 1 --no-tools -j 1 --max-usd ";
        for (int sitting = 0; sitting < 2; sitting++) {
            JsonNode stopped = eval(3, tasks, flags + "0.06");
            assertThat(stopped.get("stopped").asString()).contains("The cap of $0.06 is reached");
            assertThat(stopped.get("spent_usd").asDouble()).isBetween(0.01, 0.06);
            assertThat(stopped.at("/policies/1/score").asDouble()).isEqualTo(1);
        }
        assertThat(eval(0, tasks, flags + "1").get("tasks").asInt()).isEqualTo(4);
        assertThat(provider.requests("strong-model")).hasSize(4);

        int weakCalls = provider.requests("weak-model").size();
        routes("escalation = { confirmations = 2 }");
        eval(0, tasks, flags + "1");
        assertThat(provider.requests("strong-model")).hasSize(4);
        assertThat(provider.requests("weak-model"))
                .as("the changed route alone is run again")
                .hasSize(weakCalls + 4);
    }

    @Test
    void aJudgeThatTheCapRefusesVoidsTheRun() throws IOException {
        Path routes = home.resolve("routes.toml");
        Files.writeString(routes, Files.readString(routes).replace("input = 0.5", "input = 5000"));

        JsonNode found = eval(3, sums(1, 0), "--runs 1 --no-tools -j 1 --max-usd 1");
        assertThat(found.get("stopped").asString()).contains("judge-model");
        assertThat(found.get("runs_done").asInt()).isEqualTo(2);
        assertThat(found.get("tasks").asInt()).isZero();
    }

    @Test
    void anOutageIsNoWrongAnswerButAnOverflowIs() throws IOException {
        String tasks = sums(0, 5);
        provider.always("strong-model", FakeReply.error(400, "no such model"));
        JsonNode broken = eval(3, tasks, "--runs 1 --no-tools -j 1 --max-usd 1");
        assertThat(broken.get("stopped").asString()).contains("3 runs of strong-model in a row");
        assertThat(each(broken.get("not_counted"), "why")).hasSize(3).allMatch(why -> why.contains("no such model"));

        provider.always("strong-model", FakeReply.error(FakeError.overflow(Api.CHAT, 9000, 8000)));
        assertThat(each(eval(0, tasks, "--runs 1 --no-tools --max-usd 1").get("policies"), "score"))
                .containsExactly("1.0", "0.0", "1.0");
    }

    @Test
    void theAgentWorksInACopyThatTheCheckThenSees() throws IOException {
        Files.writeString(project.resolve("note"), "old\n");
        provider.script(
                "strong-model",
                request -> request.toolResults().isEmpty()
                        ? FakeReply.call("terminal", "{\"command\": \"ls; echo new >> note\"}")
                        : FakeReply.text("done"));
        String check =
                "test ! -e tasks.jsonl && test $(wc -l < note) = 2 && grep -q done $TURNOUT_ANSWER_FILE && echo '{\"score\": 0.5}'";
        String tasks = tasks(Json.object()
                .put("prompt", "add a line")
                .put("workspace", ".")
                .put("check", check)
                .toString());

        assertThat(each(eval(0, tasks, "--runs 2 --max-usd 5").get("policies"), "score"))
                .containsExactly("0.0", "0.5", "0.0");
        assertThat(project.resolve("note")).hasContent("old");
    }

    @Test
    void aRunThatTakesTooLongFails() throws IOException {
        provider.always("strong-model", FakeReply.text("42").delay(Duration.ofMinutes(5)));

        JsonNode found = eval(0, sums(0, 1), "--runs 1 --no-tools --timeout 1 --max-usd 1");
        assertThat(found.at("/policies/1/score").asDouble(-1)).isZero();
        // On a slow machine the time may be up before the call is sent.
        assertThat(provider.requests("strong-model").isEmpty()
                        || found.at("/policies/1/cost_usd_per_task").isNull())
                .isTrue();
    }

    /** A second strike would escalate, so the strong model answers only its own runs unless sessions leak. */
    @Test
    void aCommandGetsAGatewayOfItsOwnAndNoProviderKey() throws IOException {
        routes("escalation = { confirmations = 2 }");
        variables.putAll(Map.of("COPY", TestGateway.PROVIDER_KEY, "MINE", "kept"));
        Files.writeString(project.resolve("harness.sh"), ASK + """
                test "$MINE$COPY$PROVIDER_KEY" = kept || exit 1
                ask wrong | grep -q invalid_api_key || exit 2
                if ask "$OPENAI_API_KEY" | grep -q sure; then echo '{"score": 1}'; else echo '{"score": 0.5}'; fi
                """);
        String tasks = tasks("{\"prompt\": \"HARD\", \"level\": 3}");

        JsonNode lost = eval(3, tasks, "--runs 1 --max-usd 1 --command", "echo '{\"score\": 1}'");
        assertThat(each(lost.get("not_counted"), "why"))
                .hasSize(3)
                .allMatch(why -> why.contains("no call reached the gateway"));

        JsonNode found = eval(
                0,
                tasks,
                "--runs 2 -j 1 --max-usd 1 --command",
                "grep -q level $TURNOUT_TASK_FILE && bash $TURNOUT_TASKS_DIR/harness.sh");
        assertThat(each(found.get("policies"), "score")).containsExactly("0.5", "1.0", "0.5");
        assertThat(each(found.get("policies"), "cost_usd_per_task")).containsExactly("0.0012", "0.012", "0.00126");
        assertThat(eval(3, tasks, "--runs 3 --max-usd 0 --command", "bash $TURNOUT_TASKS_DIR/harness.sh")
                        .get("stopped")
                        .asString())
                .contains("cap");
        assertThat(provider.requests("strong-model")).hasSize(2);
    }

    @Test
    void recordedOpeningsAreRunAgain() throws IOException {
        Files.writeString(project.resolve("live.jsonl"), """
                {"id": "s1", "tools": [{"type": "function", "function": {"name": "look", "parameters": {"type": "object"}}}], "runs": [{"model": "auto", "messages": [\
                {"role": "system", "content": "Be brief."}, {"role": "user", "content": "HARD"}, {"role": "assistant", "content": "earlier", "model": "weak-model"},\
                {"role": "user", "content": "later"}]}]}
                """);
        String from = "--from=" + project;

        assertThat(eval(0, from, "--runs 1 --max-usd 1").get("verdict").asString())
                .isEqualTo("not_scored");
        assertThat(provider.takeRequest("strong-model")).satisfies(request -> {
            assertThat(request.userTexts()).containsExactly("HARD");
            assertThat(request.toolNames()).containsExactly("look");
        });
        JsonNode checked = eval(
                0,
                from,
                "--runs 1 --max-usd 1 --check",
                "grep -q earlier $TURNOUT_TASK_FILE && grep -q 42 $TURNOUT_ANSWER_FILE");
        assertThat(each(checked.get("policies"), "score")).containsExactly("0.0", "1.0", "1.0");
    }

    @Test
    void aKeysAllowanceHoldsToo() throws IOException {
        Files.writeString(home.resolve("routes.toml"), """
                [keys.team]
                secret_env = "TURNOUT_KEY"
                allowances = [{ window = "day", usd = 0.0001 }]
                """, StandardOpenOption.APPEND);
        variables.put("TURNOUT_KEY", "a-secret-of-the-team-0123456789");

        assertThat(eval(3, sums(0, 1), "--max-usd 1").get("stopped").asString()).contains("allowance of key team");
        assertThat(provider.requestCount()).isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            TASKS                              | --max-usd
            --max-usd 1                        | name either a file of tasks
            TASKS --max-usd 1 --runs 0         | --runs must be from 1
            TASKS --max-usd 1 --route direct   | chooses between models
            TASKS --max-usd 1 --weak waek      | did you mean `weak`?
            TASKS --max-usd 1 --weak strong    | would both be strong
            --from TASKS --max-usd 1           | line 1""")
    void aMistakeIsNamedBeforeAnythingIsSpent(String line, String message) throws IOException {
        Command command = run(("eval " + line).replace("TASKS", sums(0, 1)).split(" "));

        assertThat(command.exit()).isIn(1, 2);
        assertThat(command.err()).contains(message).doesNotContain("\tat ");
        assertThat(provider.requestCount()).isZero();
    }

    @Test
    void aCheckIsConfinedAndReadsWhatItsVariablesName() throws IOException {
        Path outside = Files.createTempFile("turnout-test", ".txt");
        try {
            String check = "test ! -e " + outside + " && test -s $TURNOUT_ANSWER_FILE && test -s $TURNOUT_TASK_FILE"
                    + " && ls $TURNOUT_TASKS_DIR && ! touch $TURNOUT_TASKS_DIR/made";

            JsonNode result = eval(0, sums(0, 1), "--max-usd 1 --runs 1", "--check", check);

            assertThat(each(result.path("policies"), "score")).containsOnly("1.0");
        } finally {
            Files.delete(outside);
        }
    }
}
