package dev.turnout.acceptance.keys;

import static dev.turnout.acceptance.keys.Team.ADMIN;
import static dev.turnout.acceptance.keys.Team.MEMBER;
import static dev.turnout.acceptance.keys.Team.gauges;
import static dev.turnout.acceptance.keys.Team.message;
import static dev.turnout.acceptance.keys.Team.turn;
import static dev.turnout.acceptance.keys.Team.turnout;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.gateway.TestClient;
import dev.turnout.gateway.TestClient.Response;
import dev.turnout.gateway.TestGateway;
import dev.turnout.routing.Receipt;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.Gate;
import dev.turnout.wire.Format;
import dev.turnout.wire.Formats;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AllowancesTest {
    private static final String SWITCH = "/api/billing/keep-going-on-credits";

    @TempDir
    Path home;

    private TestGateway start(String allowances) {
        return Team.start(home, Team.routes("allowances = [" + allowances + "]"));
    }

    private TestGateway monthly(String usd) {
        return start("{ window = \"month\", usd = " + usd + " }");
    }

    private static BigDecimal spent(TestGateway gateway) {
        gateway.awaitIdle();
        var key = gateway.gateway.engine().config().accounting().key("team", gateway.ledger);
        return gateway.ledger
                .accounts()
                .standing(key.orElseThrow(), "s")
                .readings()
                .getFirst()
                .balance()
                .spent();
    }

    @Test
    void aCallThatDoesNotFitGets402InItsOwnFormatAndNoOtherModel() {
        try (TestGateway gateway = monthly("1.5")) {
            Response paid = turn(gateway, "big");
            assertThat(paid.header("x-nous-credits-spend-source")).isEqualTo("included");
            assertThat(gauges(paid).at("/0/used_bp").asInt()).isEqualTo(6666);

            for (Format format : Formats.ALL) {
                String limit = format.equals(Format.OPENAI_RESPONSES) ? "max_output_tokens" : "max_tokens";
                for (boolean stream : new boolean[] {false, true}) {
                    Response refused = gateway.client.post(
                            TestClient.path(format),
                            TestClient.body(format, "big", stream, "hi").put(limit, 100),
                            MEMBER);

                    assertThat(refused.status()).isEqualTo(402);
                    assertThat(refused.error().path("code").asString()).isEqualTo("usage_window_and_credits_exhausted");
                    assertThat(message(refused))
                            .contains(
                                    "month allowance of key team", "needs up to $1.00, and $0.50 is left", "resets at")
                            .endsWith("You can use now: `small`, or `free`.");
                    assertThat(refused.receipt().outcome()).isEqualTo(Receipt.Result.REFUSED);
                    assertThat(refused.header("x-nous-credits-spend-source")).isNull();
                    assertThat(gauges(refused)).isEqualTo(gauges(paid));
                }
            }
            assertThat(gateway.provider.requestCount()).isEqualTo(1);

            gateway.advance(Duration.ofDays(31));
            assertThat(turn(gateway, "big").status()).isEqualTo(200);
        }
    }

    @Test
    void freeModelsAreNeverBlockedAndUnpricedOnesAlways() {
        try (TestGateway gateway = monthly("0")) {
            Response free = gateway.client.ask(Format.OPENAI_CHAT, "free", false, MEMBER);
            assertThat(free.status()).isEqualTo(200);
            assertThat(gauges(free).at("/0/used_bp").asInt()).isEqualTo(10_000);
            assertThat(gateway.provider.takeRequest().json().has("max_tokens")).isFalse();

            Response unpriced = turn(gateway, "odd");
            assertThat(unpriced.status()).isEqualTo(403);
            assertThat(message(unpriced)).contains("unpriced-model", "no known price");
            assertThat(gateway.provider.requestCount()).isEqualTo(1);
        }
    }

    @Test
    void aRequestWithoutAnOutputLimitIsGivenWhatIsLeftAndTheReceiptSaysSo() {
        try (TestGateway gateway = monthly("10")) {
            Response response = gateway.client.ask(Format.OPENAI_CHAT, "small", true, MEMBER);

            assertThat(gateway.provider.takeRequest().json().path("max_tokens").asInt())
                    .isEqualTo(10_000);
            assertThat(response.receipt().changes())
                    .contains("set max_tokens to 10000: the spending limit has no room for more");
            assertThat(gauges(response).at("/0/id").asString()).isEqualTo("month");
            assertThat(spent(gateway)).isEqualByComparingTo("0.1");
        }
    }

    @Test
    void theInputIsReservedAtTheDearestRateThatTheRequestCanReach() {
        String routes = Team.routes("allowances = [{ window = \"month\", usd = 5 }]")
                .replace("openai_chat", "anthropic_messages")
                .replace(
                        "input = 0, output = 10000",
                        "input = 1, output = 0, cache_write = 1000, cache_write_1h = 4000");
        String body = """
                {"model": "big", "max_tokens": 9, "messages": [{"role": "user", "content":
                  [{"type": "text", "text": "%s", "cache_control": {"type": "ephemeral", "ttl": "%s"}}]}]}""";
        try (TestGateway gateway = Team.start(home, routes)) {
            assertThat(gateway.client
                            .post("/v1/messages", body.formatted("hi", "5m"), MEMBER)
                            .status())
                    .isEqualTo(200);
            assertThat(gateway.client
                            .post("/v1/messages", body.formatted("hi", "\\u0031h"), MEMBER)
                            .status())
                    .isEqualTo(402);
            assertThat(gateway.client
                            .post("/v1/messages", body.formatted("x".repeat(5_000), "5m"), MEMBER)
                            .status())
                    .isEqualTo(402);
        }
    }

    @Test
    void judgeAndDiscardedCallsCountAndAnEscalatedSessionIsNotSentBack() {
        try (TestGateway gateway =
                start("{ window = \"month\", usd = 9 }, { window = \"month\", usd = 1, scope = \"top_tier\" }")) {
            assertThat(turn(gateway, "auto", "s", 0).receipt().label()).isEqualTo("weak");
            assertThat(turn(gateway, "auto", "s", 1).receipt().label()).isEqualTo("strong");
            assertThat(spent(gateway)).isEqualByComparingTo("1.22");
            long calls = gateway.provider.requestCount();

            Response refused = turn(gateway, "auto", "s", 2);

            assertThat(refused.status()).isEqualTo(402);
            assertThat(message(refused)).contains("top_tier month allowance", "`small`, or `free`");
            assertThat(gauges(refused).findValuesAsString("id")).containsExactly("month", "top_tier");
            assertThat(gateway.provider.requestCount()).isEqualTo(calls);
        }
    }

    @Test
    void aDecidingJudgeThatDoesNotFitRefusesTheTurn() {
        try (TestGateway gateway =
                Team.start(home, Team.routes("routes = \"auto\"\nallowances = { window = \"month\", usd = 0.35 }"))) {
            turn(gateway, "auto", "s", 0);
            gateway.awaitIdle();

            Response refused = turn(gateway, "auto", "s", 1);

            assertThat(refused.status()).isEqualTo(402);
            assertThat(message(refused))
                    .contains("judge-model needs up to $0.20, and $0.14 is left", "You can use now: `auto:weak`");
        }
    }

    @Test
    void aRefusedCallCostsNothingAndACutOneItsReservation() {
        try (TestGateway gateway = monthly("5")) {
            gateway.provider.enqueue(
                    "strong-model",
                    FakeReply.error(500, "down"),
                    FakeReply.text("a b c").usage(5, 3).cutAfter(1));

            assertThat(turn(gateway, "big").receipt().label()).isEqualTo("local");
            assertThat(spent(gateway)).isZero();
            assertThat(turn(gateway, "big").receipt().costUsd()).isNull();
            assertThat(spent(gateway)).isEqualByComparingTo("1");
        }
    }

    @Test
    void aCallBlockedOnlyByReservationsGets429AfterAMinute() {
        try (TestGateway gateway = monthly("1.5")) {
            Gate gate = new Gate();
            gateway.provider.enqueue(
                    "strong-model", FakeReply.text("ok").usage(5, 10).stall(gate));
            CompletableFuture<Response> first = CompletableFuture.supplyAsync(() -> turn(gateway, "big"));
            gate.awaitArrival();

            var waiting = CompletableFuture.supplyAsync(() -> turn(gateway, "big"), Thread::startVirtualThread);
            while (waiting.copy()
                            .completeOnTimeout(null, 100, TimeUnit.MILLISECONDS)
                            .join()
                    == null) {
                gateway.advance(Duration.ofSeconds(20));
            }
            Response crowded = waiting.join();
            gate.open();

            assertThat(crowded.status()).isEqualTo(429);
            assertThat(crowded.header("retry-after")).isEqualTo("1");
            assertThat(first.join().status()).isEqualTo(200);
            assertThat(turn(gateway, "big").status()).isEqualTo(200);
        }
    }

    @Test
    void aSessionAllowanceHoldsWithoutASessionHeader() {
        try (TestGateway gateway = Team.start(
                home,
                Team.routes("allowances = [{ window = \"session\", usd = 0.15 }]")
                        .replace("target = \"weak\", fallbacks = [\"local\"]", "target = \"weak\""))) {
            var opening =
                    TestClient.body(Format.OPENAI_CHAT, "small", false, "hi").put("max_tokens", 100);
            var sequel = TestClient.body(Format.OPENAI_CHAT, "small", false, "hi", "ok", "more")
                    .put("max_tokens", 100);
            assertThat(gateway.client
                            .post("/v1/chat/completions", opening, MEMBER)
                            .status())
                    .isEqualTo(200);

            assertThat(message(gateway.client.post("/v1/chat/completions", sequel, MEMBER)))
                    .contains("session allowance", "never resets");
            assertThat(gateway.client
                            .post("/v1/chat/completions", opening, MEMBER)
                            .status())
                    .isEqualTo(200);
        }
    }

    @Test
    void grantedCreditPaysOnceTheKeysSwitchIsOn() {
        try (TestGateway gateway = monthly("1")) {
            turn(gateway, "big");
            assertThat(gateway.client
                            .post("/api/billing/credits", "{\"key\":\"team\",\"usd\":1.25}", ADMIN)
                            .status())
                    .isEqualTo(200);
            assertThat(turnout(home, "keys", "credit", "team", "0.25").out()).contains("$1.50 of credit");
            assertThat(message(turn(gateway, "big"))).contains("$1.50 of credit", SWITCH);

            assertThat(gateway.client
                            .send("PATCH", SWITCH, "{\"enabled\":\"yes\"}", MEMBER)
                            .status())
                    .isEqualTo(400);
            assertThat(gateway.client
                            .send("PATCH", SWITCH, "{\"enabled\":true}", MEMBER)
                            .status())
                    .isEqualTo(200);
            Response paid = turn(gateway, "big");

            assertThat(paid.header("x-nous-credits-spend-source")).isEqualTo("payg");
            assertThat(paid.header("x-nous-credits-purchased-usd")).isEqualTo("0.50");
            assertThat(paid.receipt().calls().getFirst().spendSource()).isEqualTo("payg");
            assertThat(paid.receipt().changes()).anyMatch(change -> change.contains("the key's credit"));
            assertThat(message(turn(gateway, "big"))).contains("$0.50 of credit is too little");
            var window = gateway.client.get("/api/oauth/account", MEMBER).json().path("usage_window");
            assertThat(window.path("gauges")).isEqualTo(gauges(paid));
            assertThat(window.path("keep_going_on_credits").asBoolean()).isTrue();
        }
    }

    @Test
    void usageDrawsABarForEachGaugeWithoutAnySecret() {
        try (TestGateway gateway =
                start("{ window = \"month\", usd = 4 }, { window = \"week\", usd = 200, scope = \"top_tier\" }")) {
            turn(gateway, "big");
            assertThat(spent(gateway)).isEqualByComparingTo("1");

            assertThat(turnout(home, "usage").out())
                    .containsPattern("This month +\\[#{5}\\.{15}]  25% used  resets in \\d.* \\$1.0000 of \\$4.00")
                    .containsPattern("This week, top tier +\\[\\.{20}]  <1% used")
                    .contains("Keep going on credits: off.");
            var key = turnout(home, "usage", "--json", "--key", "team", "--keep-going", "on")
                    .json()
                    .at("/keys/0");
            assertThat(key.at("/gauges/0/spent_usd").decimalValue()).isEqualByComparingTo("1");
            assertThat(key.path("keep_going_on_credits").asBoolean()).isTrue();
        }
    }

    @Test
    void whileTheStoreTakesNoWritesOnlyCallsUnderAnAllowanceAreRefused() throws SQLException {
        try (TestGateway gateway = monthly("9");
                Connection store = DriverManager.getConnection("jdbc:sqlite:" + home.resolve("turnout.db"));
                Statement sql = store.createStatement()) {
            for (String table : new String[] {"meters", "receipts"}) {
                sql.execute("CREATE TRIGGER full_%s BEFORE INSERT ON %<s BEGIN SELECT RAISE(FAIL, 'full'); END"
                        .formatted(table));
            }

            assertThat(turn(gateway, "big").status()).isEqualTo(503);
            assertThat(gateway.provider.requestCount()).isZero();
            assertThat(turn(gateway, "free").status()).isEqualTo(200);
            assertThat(gateway.client
                            .ask(Format.OPENAI_CHAT, "big", false, ADMIN)
                            .status())
                    .isEqualTo(200);

            sql.execute("DROP TRIGGER full_meters");
            sql.execute("DROP TRIGGER full_receipts");
            assertThat(turn(gateway, "big").status()).isEqualTo(200);
            gateway.ledger.receipts().flush();
            assertThat(sql.executeQuery("SELECT count(*) FROM receipts").getInt(1))
                    .isEqualTo(4);
        }
    }
}
