package dev.turnout.acceptance;

import static dev.turnout.wire.Format.OPENAI_CHAT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.turnout.gateway.TestGateway;
import dev.turnout.lab.internal.present.SavedResults;
import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * {@code turnout replay}, on runs whose figures can be worked out by hand. In each task the weak model makes four calls
 * at $0.01 and the strong one two at $0.10. A verdict costs $0.00051.
 */
class ReplayTest {
    private static final String MORE_ROUTES = """
            [routes.upfront]
            id = "upfront"
            type = "llm_classifier"
            weak_target = "weak"
            strong_target = "strong"
            classifier_target = "judge"
            base_threshold = 0.5
            classify_trigger = "new_session"
            [routes.stage]
            id = "stage"
            type = "auto"
            capable_target = "strong"
            efficient_target = "weak"
            [routes.advised]
            id = "advised"
            type = "advisor"
            executor_target = "weak"
            advisor_target = "strong"
            """;

    private final FakeProvider provider = FakeProvider.builder().strict().start();
    private Map<String, String> environment = Map.of("PROVIDER_KEY", TestGateway.PROVIDER_KEY);

    @TempDir
    Path home;

    private Path runs;

    @BeforeEach
    void writeFiles() throws IOException {
        runs = home.resolve("runs.jsonl");
        Files.writeString(
                home.resolve("routes.toml"),
                TestGateway.routes(OPENAI_CHAT)
                                .replace("BASE_URL", provider.baseUrl())
                                .replace("escalation = {}", "escalation = { confirmations = 3 }")
                        + MORE_ROUTES);
        write(List.of(task("hard 1", 0, 1), task("easy 2", 1, 1), task("easy 3", 1, 0), task("hopeless 4", 0, 1)));
        provider.script("judge-model", request -> {
            String asked = String.join("\n", request.userTexts());
            boolean hard = asked.contains("job: hard");
            String verdict = request.json().toString().contains("p_solve")
                    ? "{\"crux\":\"x\",\"primary_rule\":\"none\",\"capability_boundary\":\"unmatched\",\"p_solve\":"
                            + (hard ? 0.2 : 0.8) + "}"
                    : "{\"escalate\":" + hard + ",\"reason\":\"seen\"}";
            return FakeReply.text(verdict).usage(1000, 10);
        });
    }

    @AfterEach
    void stop() {
        provider.close();
    }

    @Test
    void withoutARouteThereAreBoundsAndNoResult() throws IOException {
        Path page = home.resolve("page.html");

        JsonNode found = json("--html", page.toString());

        assertThat(found.get("policies").findValuesAsString("name"))
                .containsExactly("weak", "strong", "oracle", "random", "perfect_judge", "random_judge");
        assertFigures(policy(found, "weak"), 0.5, 0.04);
        assertFigures(policy(found, "strong"), 0.75, 0.2);
        assertFigures(policy(found, "oracle"), 1, 0.12);
        // Two tasks switch after a quarter of the work, and pay for two weak calls and the whole strong run.
        assertFigures(policy(found, "perfect_judge"), 0.875, 0.13);
        assertFigures(policy(found, "random"), 0.5 + 0.25 * 0.09 / 0.16, 0.13);
        assertThat(policy(found, "perfect_judge").get("bound").booleanValue()).isTrue();
        assertThat(policy(found, "weak").get("cost_estimated").booleanValue()).isFalse();
        assertThat(found.get("verdict").asString()).isEqualTo("no_result");
        assertThat(Files.readString(page)).contains("<svg", "perfect judge (bound)", "bounds, not results");
        assertThat(new SavedResults(home, InstantSource.system()).all())
                .singleElement()
                .satisfies(saved -> assertThat(saved.data().get("tasks")).isEqualTo(found.get("tasks")));
    }

    @Test
    void aSwitchPaysForItsDiscardedReplyItsJudgeAndTheLostCache() throws IOException {
        write(List.of(task("hard", 0, 1)));

        JsonNode route = policy(json("--route", "auto"), "route");

        double lostCache = 2000 * (10 - 1) / 1e6;
        double cost = 3 * 0.01 + 0.10 + 3 * 0.00051 + lostCache;
        assertFigures(route, 0.5, cost);
        assertFigures(route.get("hopeful"), 1, cost);
        assertFigures(route.get("pessimistic"), 0, cost + 0.10);
        assertThat(route.get("lost_cache_usd_per_task").doubleValue()).isEqualTo(lostCache);
        assertThat(route.get("cost_estimated").booleanValue()).isTrue();
    }

    @Test
    void noVerdictIsPaidForTwiceAndNoOtherModelIsCalled() {
        JsonNode first = json("--route", "auto");
        JsonNode second = json("--route", "auto");

        assertThat(provider.requests("judge-model")).hasSize(3 + 3 * 4);
        assertThat(provider.requestCount()).isEqualTo(15);
        assertThat(first.at("/judge_calls/spent_usd").doubleValue()).isEqualTo(0.00765);
        assertThat(second.at("/judge_calls/cached").intValue()).isEqualTo(15);
        assertThat(second.get("policies")).isEqualTo(first.get("policies"));
    }

    @Test
    void aJudgeThatKnowsWhichTasksAreHardPays() throws IOException {
        write(IntStream.range(0, 40)
                .mapToObj(i -> i % 2 == 0 ? task("hard " + i, 0, 1) : task("easy " + i, 1, 1))
                .toList());

        JsonNode found = json("--route", "upfront", "--sweep", "base_threshold=0.1:0.9:0.4");

        assertFigures(policy(found, "route"), 1, 0.12051);
        assertThat(found.get("verdict").asString()).isEqualTo("pays");
        assertThat(found.at("/sweep/points")
                        .valueStream()
                        .map(point -> point.get("strong_share").doubleValue()))
                .containsExactly(0.0, 0.5, 1.0);
        assertThat(provider.requestCount()).isEqualTo(40);
    }

    @Test
    void aJudgeThatPicksTheWrongTasksLoses() throws IOException {
        write(IntStream.range(0, 24)
                .mapToObj(i -> i % 2 == 0 ? task("hard " + i, 1, 0) : task("easy " + i, 1, 1))
                .toList());

        assertThat(replay("--route", "upfront").out()).contains("Do not route: the cheap model alone scores higher.");
    }

    @ParameterizedTest
    @CsvSource({"1, 0, not_shown", "0, 1, may_pay"})
    void whatRestsOnTheAssumptionIsNeitherALossNorAGain(double weak, double strong, String verdict) throws IOException {
        write(IntStream.range(0, 60)
                .mapToObj(i -> i % 4 == 0 ? task("hard " + i, weak, strong) : task("easy " + i, 1, 1))
                .toList());
        Files.writeString(
                home.resolve("routes.toml"),
                Files.readString(home.resolve("routes.toml")).replace("confirmations = 3", "confirmations = 2"));

        JsonNode found = json("--route", "auto");

        assertThat(policy(found, "route").at("/vs_weak/shown").booleanValue()).isTrue();
        assertThat(found.get("verdict").asString()).isEqualTo(verdict);
    }

    @Test
    void aBareSweepVariesConfirmationsAndAnyOtherNumberCanBeNamed() throws IOException {
        write(List.of(task("hard", 0, 1)));

        JsonNode usual = json("--route", "auto", "--sweep").get("sweep");
        JsonNode named = json("--route", "stage", "--sweep", "capable_above_tokens=1,100000")
                .get("sweep");

        assertThat(usual.get("key").asString()).isEqualTo("escalation.confirmations");
        assertThat(usual.get("points")
                        .valueStream()
                        .map(point -> point.get("score").doubleValue()))
                .containsExactly(1.0, 0.75, 0.5, 0.25, 0.0);
        assertThat(named.get("points")
                        .valueStream()
                        .map(point -> point.get("score").doubleValue()))
                .containsExactly(1.0, 0.0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --route auto --sweep confirmation=1,2     | has no such key
            --route auto --sweep confirmations=0,1    | --sweep confirmations=0,1
            --route auto --sweep confirmations=1:9:0  | from 1 to 50 values
            --route auto --sweep confirmations=one    | not as `one`
            --route direct --sweep                    | Name a key
            --route atuo                              | has no route atuo
            --route auto --max-judge-usd 0            | raise --max-judge-usd
            --prices nowhere.json                     | nowhere.json cannot be read
            """)
    void aBadWishIsRefusedBeforeAnyJudgeIsPaid(String flags, String complaint) {
        Command command = replay(flags.split(" ", -1));

        assertThat(command.exit()).isEqualTo(1);
        assertThat(command.err()).contains(complaint);
        assertThat(provider.requestCount()).isZero();
    }

    @Test
    void aJudgeThatIsDownStopsTheReplayRatherThanSkewIt() {
        provider.always("judge-model", FakeReply.error(401, "bad key " + TestGateway.PROVIDER_KEY));

        Command command = replay("--route", "auto");

        assertThat(command.exit()).isEqualTo(1);
        assertThat(command.err()).contains("stopped at the judge").doesNotContain(TestGateway.PROVIDER_KEY);
        assertThat(command.out()).isEmpty();
    }

    @Test
    void onlyARealJudgeNeedsAKey() {
        environment = Map.of();

        assertThat(replay("--route", "auto").err()).contains("it has no key", "--no-judge");
        assertThat(json("--route", "auto", "--no-judge").get("judge").asString())
                .isEqualTo("stand_in");
        assertFigures(policy(json("--route", "stage"), "route"), 0.5, 0.04);
        assertThat(json("--route", "advised").get("not_replayed").asString()).contains("redone");
        assertThat(provider.requestCount()).isZero();
    }

    @Test
    void aCostThatWasNotRecordedIsAnEstimateOrUnknown() throws IOException {
        Files.writeString(runs, Files.readString(runs).replace("cost_usd", "unread"));

        JsonNode priced = policy(json("--route", "direct"), "weak");

        // Prompts of 2,000 to 5,000 tokens, each but the first with the one before it cached.
        assertFigures(priced, 0.5, (5000 + 9000 * 0.1 + 40 * 2) / 1e6);
        assertThat(priced.get("cost_estimated").booleanValue()).isTrue();
        assertThat(policy(json(), "weak").get("cost_usd_per_task").isNull()).isTrue();
    }

    @Test
    void onlyTasksThatBothModelsRanCount() throws IOException {
        ObjectNode lonely = task("easy 2", 1, 1);
        lonely.withArrayProperty("runs").remove(1);
        write(List.of(task("hard 1", 0, 1), lonely));

        JsonNode found = json();

        assertThat(found.get("tasks_left_out").intValue()).isEqualTo(1);
        assertFigures(policy(found, "weak"), 0, 0.04);
        assertThat(Command.run(
                                home,
                                environment,
                                "replay",
                                runs.toString(),
                                "--weak",
                                "wek",
                                "--strong",
                                "strong-model")
                        .err())
                .contains("Its models are strong-model, weak-model.");
    }

    @Test
    void aFileSavedOnWindowsReadsTheSameAndABadLineIsNamed() throws IOException {
        String clean = replay().out();
        String saved = "\uFEFF\r\n" + Files.readString(runs).replace("\n", "\r\n \r\n");

        Files.writeString(runs, saved);
        assertThat(replay().out()).contains("4 tasks").isEqualTo(clean);

        Files.writeString(runs, saved + "{\"id\": \"cut");
        Command command = replay("--route", "auto");
        assertThat(command.exit()).isEqualTo(1);
        assertThat(command.err()).contains("runs.jsonl, line 10: this is not valid JSON");
        assertThat(provider.requestCount()).isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "tau2-airline, gpt-5.4, claude-sonnet-4-5, 0.543, 0.0470, 0.686, 0.2752",
        "swebench-verified, minimax-m3, claude-opus-4-8, 0.777, 0.1531, 0.841, 0.7077"
    })
    void publicRunsGiveTheirKnownMeans(
            String suite, String weak, String strong, double low, double cheap, double high, double dear) {
        Path file = Path.of(System.getProperty("turnout.shared"), "data", suite + ".jsonl.gz");
        assumeTrue(Files.exists(file), "the recorded runs are not here");

        JsonNode policies = Json.MAPPER
                .readTree(Command.run(
                                home, Map.of(), "replay", file.toString(), "--weak", weak, "--strong", strong, "--json")
                        .out())
                .get("policies");

        assertThat(policies.at("/0/score").doubleValue()).isCloseTo(low, within(0.0005));
        assertThat(policies.at("/0/cost_usd_per_task").doubleValue()).isCloseTo(cheap, within(0.00005));
        assertThat(policies.at("/1/score").doubleValue()).isCloseTo(high, within(0.0005));
        assertThat(policies.at("/1/cost_usd_per_task").doubleValue()).isCloseTo(dear, within(0.00005));
    }

    static JsonNode policy(JsonNode found, String name) {
        return found.get("policies")
                .valueStream()
                .filter(policy -> policy.get("name").asString().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static void assertFigures(JsonNode policy, double score, double cost) {
        assertThat(policy.get("score").doubleValue()).isCloseTo(score, within(1e-9));
        assertThat(policy.get("cost_usd_per_task").doubleValue()).isCloseTo(cost, within(1e-9));
    }

    private JsonNode json(String... flags) {
        List<String> all = new ArrayList<>(List.of("--json"));
        all.addAll(List.of(flags));
        Command command = replay(all.toArray(String[]::new));
        assertThat(command.exit()).as(command.err()).isZero();
        return Json.MAPPER.readTree(command.out());
    }

    private Command replay(String... flags) {
        List<String> all =
                new ArrayList<>(List.of("replay", runs.toString(), "--weak", "weak-model", "--strong", "Strong-Model"));
        all.addAll(List.of(flags));
        return Command.run(home, environment, all.toArray(String[]::new));
    }

    private void write(List<ObjectNode> tasks) throws IOException {
        Files.writeString(
                runs, String.join("", tasks.stream().map(task -> task + "\n").toList()));
    }

    private static ObjectNode task(String name, double weak, double strong) {
        ObjectNode task = Json.object().put("id", name);
        run(
                task.withArrayProperty("runs")
                        .addObject()
                        .put("model", "weak-model")
                        .put("score", weak),
                name,
                4,
                0.01);
        run(
                task.withArrayProperty("runs")
                        .addObject()
                        .put("model", "strong-model")
                        .put("score", strong),
                name,
                2,
                0.10);
        return task;
    }

    private static void run(ObjectNode run, String task, int calls, double each) {
        ArrayNode messages = run.put("cost_usd", calls * each).putArray("messages");
        for (int call = 0; call < calls; call++) {
            messages.addObject().put("role", "user").put("content", call == 0 ? "The job: " + task : "Go on.");
            messages.addObject()
                    .put("role", "assistant")
                    .put("content", "Step " + call)
                    .putObject("usage")
                    .put("cost_usd", each)
                    .put("prompt_tokens", 2000 + 1000 * call)
                    .put("completion_tokens", 10)
                    .putObject("prompt_tokens_details")
                    .put("cached_tokens", call == 0 ? 0 : 1000 + 1000 * call);
        }
    }
}
