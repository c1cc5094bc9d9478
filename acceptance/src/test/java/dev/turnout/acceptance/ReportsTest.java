package dev.turnout.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.turnout.cli.internal.Main;
import dev.turnout.cli.internal.common.ProcessEnvironment;
import dev.turnout.gateway.TestClient;
import dev.turnout.gateway.TestGateway;
import dev.turnout.ledger.internal.Ledger;
import dev.turnout.routing.Receipt;
import dev.turnout.testkit.FakeReply;
import dev.turnout.wire.Format;
import dev.turnout.wire.internal.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PipedReader;
import java.io.PipedWriter;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** {@code breakeven}, {@code report} and {@code receipts}. */
class ReportsTest {
    @TempDir
    Path home;

    private Command run(String... arguments) {
        return Command.run(home, Map.of(), arguments);
    }

    private String words(String... arguments) {
        Command command = run(arguments);
        assertThat(command.exit()).as(command.err()).isZero();
        return command.out().replaceAll("\\s+", " ");
    }

    private JsonNode json(String... arguments) {
        List<String> all = new ArrayList<>(List.of(arguments));
        all.add("--json");
        return Json.MAPPER.readTree(words(all.toArray(String[]::new)));
    }

    /** Each call is a purpose, a model and a cost. */
    private static ObjectNode turn(String id, int day, String baseline, String... calls) {
        ObjectNode receipt = (ObjectNode) Json.MAPPER.readTree("""
                {"version": 1, "id": "%s", "time": "2026-10-%02dT09:30:00.000Z", "route_id": "auto", "backend": "escalation",
                 "outcome": "answered", "complete": true, "label": "%s", "provider": "p", "model": "%3$s", "service_tier": "normal",
                 "fallback_activated": false, "decisions": [], "calls": [], "changes": [], "baseline_cost_usd": %s}""".formatted(id, day, calls[1], baseline));
        BigDecimal known = BigDecimal.ZERO;
        for (int i = 0; i < calls.length; i += 3) {
            BigDecimal cost = calls[i + 2] == null ? null : new BigDecimal(calls[i + 2]);
            known = cost == null ? known : known.add(cost);
            receipt.withArray("calls")
                    .addObject()
                    .put("purpose", calls[i])
                    .put("label", calls[i + 1])
                    .put("provider", "p")
                    .put("model", calls[i + 1])
                    .put("latency_ms", 1)
                    .put("cost_usd", cost);
        }
        return receipt.put("known_cost_usd", known).put("cost_usd", calls[2] == null ? null : known);
    }

    private void store(List<ObjectNode> receipts) {
        try (Ledger ledger = Ledger.open(home.resolve("turnout.db").toString(), InstantSource.system())) {
            receipts.forEach(receipt -> ledger.receipts().record(Receipt.fromJson(receipt.toString())));
        }
    }

    @Test
    void langChainsCostsNeedSixPercentOffloaded() {
        String[] costs = {"breakeven", "--judge", "0.64", "--strong", "$11.45", "--weak", "0.72"};
        assertThat(json(costs).get("min_offload").asDouble()).isCloseTo(0.0596, within(0.0001));
        assertThat(json(costs).get("can_pay").asBoolean()).isTrue();
        assertThat(words(costs)).contains("6.0%", "does not show that the router's choices are good");
        assertThat(home).isEmptyDirectory();
    }

    @ParameterizedTest
    @CsvSource({"0.64,1,0.72,2.2857", "1,2,1,1", "0.1,1,1,", "0,1,1,", "0.1,1,2,"})
    void withoutEnoughOfAGapNoJudgeSettingHelps(String judge, String strong, String weak, Double least) {
        String[] costs = {"breakeven", "--judge", judge, "--strong", strong, "--weak", weak};
        assertThat(json(costs).get("can_pay").asBoolean()).isFalse();
        assertThat(json(costs).get("min_offload").asDouble(-1)).isCloseTo(least == null ? -1 : least, within(1e-4));
        assertThat(json(costs).get("min_offload").isNull()).isEqualTo(least == null);
        assertThat(words(costs)).contains("No judge setting can help", "self-hosted cheap model would reopen the gap");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            breakeven --judge 1 | give all of
            breakeven --judge=-1 --strong 2 --weak 1 | not an amount
            breakeven --judge 0,64 --strong 2 --weak 1 | such as 11.45
            report --since yesterday | such as 7d
            report --since 2026-02-30 | is not a time
            report --since 1d --until 2d | is not before
            report --html nowhere/page.html | a folder that exists
            receipts rcpt_missing | no receipt rcpt_missing
            receipts --format csv --json | either --json or --format""")
    void aMistakeIsNamed(String line, String message) {
        Command command = run(line.split(" "));
        assertThat(command.exit()).isNotZero();
        assertThat(command.err()).contains(message).doesNotContain("\tat ");
    }

    /** The published totals over 1,000 turns: $3.00 routed, in its three shares, and $11.45 on the strong model. */
    @Test
    void langChainsTotalsGiveItsSaving() throws IOException {
        List<ObjectNode> receipts = new ArrayList<>();
        for (int i = 0; i < 1000; i++) {
            receipts.add(
                    i < 800
                            ? turn(
                                    "r" + i,
                                    1 + i % 5,
                                    "0.0117475",
                                    "answer",
                                    "weak",
                                    "0.00039",
                                    "judge",
                                    "small",
                                    "0.000795")
                            : turn("r" + i, i < 840 ? 2 : 1 + i % 5, "0.01026", "answer", "strong", "0.01026"));
        }
        store(receipts);

        JsonNode report = json("report", "--by", "model");
        assertThat(report.at("/total/cost_usd").decimalValue()).isEqualByComparingTo("3.00");
        assertThat(report.at("/total/saving/baseline_cost_usd").decimalValue()).isEqualByComparingTo("11.45");
        assertThat(report.get("groups")
                        .valueStream()
                        .map(group -> group.get("name").asString() + " " + group.get("spend_share") + " "
                                + group.get("call_share")))
                .containsExactly("strong 0.684 0.2", "small (judge) 0.212 null", "weak 0.104 0.8");
        // Four days cost $0.51792 for 192 turns each, and the second $0.92832 for 232.
        assertThat(report.at("/cost_range/low_usd").asDouble()).isCloseTo(2.6975, within(1e-4));
        assertThat(report.at("/cost_range/high_usd").asDouble()).isCloseTo(4.0014, within(1e-4));
        assertThat(words("report", "--html", home.resolve("page.html").toString()))
                .contains("saved an estimated $8.45, or 74%", "Budget at the top of the range");
        assertThat(Files.readString(home.resolve("page.html")))
                .contains("<svg", "68.4%")
                .doesNotContain("http:", "https:", "<script");

        JsonNode line = json("breakeven");
        assertThat(line.get("min_offload").asDouble()).isCloseTo(0.06, within(0.005));
        assertThat(line.get("offload").asDouble()).isEqualTo(0.8);
        assertThat(line.get("clears").asBoolean()).isTrue();
    }

    @Test
    void aPassthroughDoesNotDiluteTheOffloadAndEqualPricesLeaveNoGap() {
        store(List.of(
                turn("a", 1, "1", "answer", "weak", "0.1", "judge", "small", "0.09"),
                turn("b", 1, "50", "answer", "strong", "50").put("route_id", "direct"),
                turn("c", 2, "1", "answer", "weak", "1", "judge", "small", "0.1"),
                turn("d", 2, "1", "answer", "strong", "1")));

        assertThat(words("breakeven", "--until", "2026-10-01"))
                .contains("more than 10.0%", "100.0% of turns", "clears the line");
        assertThat(words("breakeven", "--since", "2026-10-02")).contains("no price gap");
        assertThat(json("breakeven", "--route", "direct").get("can_pay").isNull())
                .isTrue();
    }

    @Test
    void anUnknownCostIsNeverZeroAndDatesFollowTheRoutesFilesZone() throws IOException {
        store(List.of(turn("a", 1, "null", "answer", "local", null), turn("b", 2, "2", "answer", "weak", "1")));

        assertThat(json("report").at("/total/cost_usd").isNull()).isTrue();
        assertThat(words("report"))
                .contains("at least $1.00", "No cost is known for 1 call", "on the 1 turn with known prices");
        assertThat(words("report", "--key", "nobody")).contains("no such receipts");
        Files.writeString(
                home.resolve("routes.toml"),
                "time_zone = \"Pacific/Honolulu\"\n" + TestGateway.routes(Format.OPENAI_CHAT));
        assertThat(json("report", "--until", "2026-09-30").at("/total/turns").asInt())
                .isEqualTo(1);
    }

    @Test
    void realTrafficIsReportedAndExplained() throws Exception {
        Receipt escalated;
        try (TestGateway gateway = TestGateway.start(home, TestGateway.routes(Format.OPENAI_CHAT))) {
            gateway.provider.always("weak-model", FakeReply.text("hm").usage(1000, 100));
            gateway.provider.always("strong-model", FakeReply.text("done").usage(1000, 100));
            gateway.provider.always(
                    "judge-model",
                    FakeReply.text("{\"escalate\": true, \"reason\": \"it loops\"}")
                            .usage(100, 10));
            gateway.client.post(
                    "/v1/chat/completions",
                    TestClient.body(Format.OPENAI_CHAT, "auto", false, "go"),
                    "x-session-id",
                    "s1");
            gateway.takeReceipt();
            gateway.client.post(
                    "/v1/chat/completions",
                    TestClient.body(Format.OPENAI_CHAT, "auto", false, "go", "hm", "again"),
                    "x-session-id",
                    "s1");
            escalated = gateway.takeReceipt();
        }

        JsonNode session = json("report", "--by", "SESSION").at("/groups/0");
        assertThat(session.get("cost_usd").decimalValue()).isEqualByComparingTo("0.01452");
        assertThat(session.get("discarded_cost_usd").decimalValue()).isEqualByComparingTo("0.0012");
        assertThat(List.of("turns", "calls", "judge_calls", "escalations"))
                .map(name -> session.get(name).asInt())
                .containsExactly(2, 3, 2, 1);
        assertThat(words("report")).contains(escalated.id() + " strike 2 of 2: it loops");
        assertThat(words("receipts")).contains(escalated.id(), "escalated", "The 2 turns shown cost $0.015");
        assertThat(words("receipts", escalated.id()))
                .contains("discarded weak-model", "it loops", "answered by strong-model, and was escalated");
        assertThat(Receipt.fromJson(words("receipts", escalated.id(), "--json")))
                .isEqualTo(escalated);
    }

    @Test
    void anExportHasEveryReceiptAndKeepsTextAsText() {
        List<ObjectNode> receipts = new ArrayList<>(IntStream.range(0, 1001)
                .mapToObj(i -> turn("r" + i, 1, "1", "answer", "weak", "0.0000001"))
                .toList());
        receipts.add(turn("odd", 2, "1", "answer", "@weak", "1")
                .put("session", " =1+\"1\",\n2")
                .put("key", "007"));
        ObjectNode task = turn("task", 3, "null", "answer", "weak", "5").put("route_id", "delegate_task");
        task.putArray("calls");
        receipts.add(task);
        store(receipts);

        assertThat(run("receipts", "--format", "jsonl")
                        .out()
                        .lines()
                        .map(Receipt::fromJson)
                        .map(Receipt::id)
                        .distinct())
                .hasSize(1003);
        List<String> csv =
                run("receipts", "--format", "csv", "-n", "3").out().lines().toList();
        assertThat(csv).hasSize(4);
        assertThat(csv.get(1)).contains("\"task\",,").endsWith(",,,,5,,,");
        assertThat(csv.get(2)).contains("\"'007\",\"' =1+\"\"1\"\", 2\"", "\"'@weak\"");
        assertThat(csv.get(3)).contains(",0.0000001,");
    }

    @Test
    void aFollowerPrintsEachReceiptOnceItIsComplete() throws Exception {
        store(List.of(
                turn("old", 1, "1", "answer", "weak", "1"),
                turn("judged", 1, "1", "answer", "weak", "1").put("complete", false)));
        PipedWriter pipe = new PipedWriter();
        try (BufferedReader lines = new BufferedReader(new PipedReader(pipe, 1 << 16))) {
            Thread follower = Thread.ofPlatform()
                    .start(() -> Main.commandLine(new ProcessEnvironment(Map.of("TURNOUT_HOME", home.toString())))
                            .setOut(new PrintWriter(pipe))
                            .execute("receipts", "--follow", "--json"));
            try {
                assertThat(Receipt.fromJson(lines.readLine()).id()).isEqualTo("old");
                store(List.of(
                        turn("judged", 1, "1", "answer", "weak", "1", "judge", "small", "1"),
                        turn("new", 2, "1", "answer", "weak", "1")));
                assertThat(Receipt.fromJson(lines.readLine()).calls()).hasSize(2);
                assertThat(Receipt.fromJson(lines.readLine()).time()).isEqualTo(Instant.parse("2026-10-02T09:30:00Z"));
            } finally {
                follower.interrupt();
                follower.join();
            }
        }
    }
}
