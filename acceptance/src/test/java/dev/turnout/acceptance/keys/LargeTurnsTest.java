package dev.turnout.acceptance.keys;

import static dev.turnout.acceptance.keys.LargeTurns.CACHED;
import static dev.turnout.acceptance.keys.LargeTurns.HISTORY;
import static dev.turnout.acceptance.keys.LargeTurns.OPUS;
import static dev.turnout.acceptance.keys.LargeTurns.balance;
import static dev.turnout.acceptance.keys.LargeTurns.cancel;
import static dev.turnout.acceptance.keys.LargeTurns.send;
import static dev.turnout.acceptance.keys.LargeTurns.turn;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.gateway.TestClient;
import dev.turnout.gateway.TestClient.Response;
import dev.turnout.gateway.TestGateway;
import dev.turnout.ledger.internal.KeyStatus;
import dev.turnout.routing.Receipt;
import dev.turnout.testkit.FakeError;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.Gate;
import dev.turnout.wire.Format;
import java.math.BigDecimal;
import java.net.Socket;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** An allowance can be used up by large turns, whatever becomes of them. */
class LargeTurnsTest {
    private static final FakeReply ANSWER = FakeReply.text("one two three").usage(CACHED);

    @TempDir
    Path home;

    private TestGateway start(String usd) {
        TestGateway gateway = LargeTurns.start(home, usd, 2);
        gateway.provider.otherwise(request -> ANSWER);
        return gateway;
    }

    private static int sent(TestGateway gateway, String field) {
        return gateway.provider.requests().getLast().json().path(field).asInt(-1);
    }

    @Test
    void anOverloadBeforeAnyOutputIsRetriedAndCountsLittle() {
        try (TestGateway gateway = start("5")) {
            FakeReply overloaded = ANSWER.errorAfter(0, FakeError.of(529, "Overloaded"));
            gateway.provider.enqueue(OPUS, overloaded, overloaded);

            assertThat(send(gateway, turn("opus", HISTORY, 0)).receipt().outcome())
                    .isEqualTo(Receipt.Result.ANSWERED);
            assertThat(balance(gateway).spent()).isBetween(new BigDecimal("0.09"), new BigDecimal("0.3"));
        }
    }

    @Test
    void aCancelledTurnCountsUnderAQuarterAndEveryViewShowsTheEstimate() throws Exception {
        try (TestGateway gateway = start("5")) {
            for (int i = 0; i < 2; i++) {
                gateway.provider.enqueue(OPUS, ANSWER.stallAfter(1, new Gate()));
                cancel(gateway, Format.ANTHROPIC_MESSAGES, turn("opus", HISTORY, i));
                Receipt.Attempt call = gateway.takeReceipt().calls().getFirst();
                assertThat(call.costUsd()).isNull();
                assertThat(call.estimatedCostUsd()).isBetween(new BigDecimal("0.0275"), new BigDecimal("0.25"));
            }
            assertThat(send(gateway, turn("opus", HISTORY, 2)).receipt().costUsd())
                    .isEqualByComparingTo("0.04");

            KeyStatus.Balance balance = balance(gateway);
            gateway.ledger.receipts().flush();
            assertThat(balance.spent().subtract(balance.estimated())).isEqualByComparingTo("0.04");
            JsonNode gauge = Team.turnout(home, "usage", "--json").json().at("/keys/0/gauges/0");
            JsonNode report = Team.turnout(home, "report", "--json").json().path("total");
            assertThat(List.of(gauge.path("spent_usd"), report.path("counted_cost_usd")))
                    .allSatisfy(usd -> assertThat(usd.decimalValue()).isEqualByComparingTo(balance.spent()));
            assertThat(List.of(gauge.path("estimated_usd"), report.path("estimated_cost_usd")))
                    .allSatisfy(usd -> assertThat(usd.decimalValue()).isEqualByComparingTo(balance.estimated()));
            assertThat(Team.turnout(home, "usage").out()).contains(" estimated)");
            assertThat(Team.turnout(home, "report").out())
                    .contains(" estimated)")
                    .doesNotContain("at least");
        }
    }

    @Test
    void anUnstreamedCallThatIsCutCountsItsOutputLimit() {
        try (TestGateway gateway = LargeTurns.start(home, "5", 0)) {
            gateway.provider.enqueue(OPUS, ANSWER.cutAfter(1));

            send(gateway, turn("opus", "hi", 0).put("stream", false));

            assertThat(balance(gateway).estimated()).isBetween(new BigDecimal("0.8"), new BigDecimal("0.82"));
        }
    }

    @Test
    void largeTurnsUseNineTenthsAndTheRefusalDoesNotSaySpent() {
        try (TestGateway gateway = start("5")) {
            Response last = send(gateway, turn("opus", HISTORY, 0));
            List<String> changes = List.of();
            for (int i = 1; last.status() == 200; i++) {
                changes = last.receipt().changes();
                last = send(gateway, turn("opus", HISTORY, i));
            }

            assertThat(balance(gateway).spent()).isBetween(new BigDecimal("4.5"), new BigDecimal("5"));
            assertThat(sent(gateway, "max_tokens")).isBetween(4096, 6000);
            assertThat(changes).anyMatch(change -> change.startsWith("lowered max_tokens from 32000 to"));
            assertThat(last.status()).isEqualTo(402);
            assertThat(Team.message(last))
                    .contains("too little left for this call", "4,096 tokens of output")
                    .doesNotContain("spent");
        }
    }

    @Test
    void fourAtOnceAllRunSinceEachReservationShrinksWithItsReportedPrompt() {
        try (TestGateway gateway = start("5");
                ExecutorService callers = Executors.newVirtualThreadPerTaskExecutor()) {
            Gate gate = new Gate();
            gateway.provider.always(OPUS, ANSWER.stallAfter(1, gate));
            List<CompletableFuture<Response>> turns = IntStream.range(0, 4)
                    .mapToObj(i ->
                            CompletableFuture.supplyAsync(() -> send(gateway, turn("opus", i + HISTORY, 0)), callers))
                    .toList();

            try {
                gateway.provider.awaitRequests(4);
            } finally {
                gate.open();
            }

            assertThat(turns)
                    .allSatisfy(
                            turn -> assertThat(turn.join().receipt().changes()).isEmpty());
        }
    }

    @Test
    void aCallThatWaitsForAnotherRunsWithItsWholeLimitOrStopsWaitingWhenItsClientLeaves() throws Exception {
        try (TestGateway gateway = start("1")) {
            Gate gate = new Gate();
            gateway.provider.enqueue(OPUS, ANSWER.stall(gate));
            var first = CompletableFuture.supplyAsync(() -> send(gateway, turn("opus", "hi", 0)));
            gate.awaitArrival();
            try (Socket leaver = new Socket(gateway.origin.getHost(), gateway.origin.getPort())) {
                String body = turn("opus", "bye", 0).toString();
                leaver.getOutputStream()
                        .write(
                                "POST /v1/messages HTTP/1.1\r\nHost: localhost\r\nx-api-key: %s\r\nContent-Length: %d\r\n\r\n%s"
                                        .formatted(Team.SECRET, body.length(), body)
                                        .getBytes(UTF_8));
                while (gateway.gateway.engine().open().count() < 2) {
                    Thread.onSpinWait();
                }
            }
            assertThat(gateway.takeReceipt().outcome()).isEqualTo(Receipt.Result.CANCELLED);
            var second = CompletableFuture.supplyAsync(
                    () -> send(gateway, turn("opus", "ho", 0)), Thread::startVirtualThread);

            gate.open();

            assertThat(List.of(first.join().status(), second.join().status())).containsOnly(200);
            assertThat(sent(gateway, "max_tokens")).isEqualTo(32_000);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"opus", "own"})
    void aPdfAndTinyImagesFit(String route) {
        String pixel =
                "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
        String pdf = Base64.getEncoder()
                .encodeToString(("%PDF-1.4\n1 0 obj <</Type /Page>> endobj\n" + "%".repeat(40_000)).getBytes(UTF_8));
        ObjectNode body = turn(route, "", 0);
        ArrayNode content = body.withObject("/messages/0").putArray("content");
        content.addObject()
                .put("type", "document")
                .putObject("source")
                .put("type", "base64")
                .put("media_type", "application/pdf")
                .put("data", pdf);
        for (int i = 0; i < 14; i++) {
            content.addObject()
                    .put("type", "image")
                    .putObject("source")
                    .put("type", "base64")
                    .put("media_type", "image/png")
                    .put("data", pixel);
        }
        try (TestGateway gateway = start("5")) {
            assertThat(send(gateway, body).status()).isEqualTo(200);
            assertThat(sent(gateway, "max_tokens")).isEqualTo(32_000);
        }
    }

    @Test
    void withRoomToSpareNothingIsCappedBelowTheModelsOwnLimit() {
        try (TestGateway gateway = start("1000")) {
            for (String route : List.of("gpt", "own")) {
                assertThat(gateway.client
                                .ask(Format.OPENAI_CHAT, route, true, Team.MEMBER)
                                .status())
                        .isEqualTo(200);
                assertThat(gateway.provider.takeRequest().json().propertyNames())
                        .noneMatch(name -> name.startsWith("max_"));
            }
            gateway.client.ask(Format.OPENAI_CHAT, "opus", true, Team.MEMBER);
            assertThat(sent(gateway, "max_tokens")).isEqualTo(128_000);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aReplyThatHitsALoweredLimitEndsAsTheAllowancesError(boolean stream) {
        try (TestGateway gateway = start("0.25")) {
            gateway.provider.always(
                    OPUS, FakeReply.text("half an").usage(10, 9000).stop(FakeReply.Stop.LENGTH));
            ObjectNode body = turn("opus", "hi", 0).put("stream", stream);
            body.putObject("thinking").put("type", "enabled").put("budget_tokens", 20_000);

            Response cut = send(gateway, body);

            assertThat(cut.status()).isEqualTo(stream ? 200 : 402);
            assertThat(cut.body()).doesNotContain("\"max_tokens\"");
            assertThat(Team.message(cut)).contains("month allowance", "had room for only 9,");
            assertThat(cut.receipt().costUsd()).isEqualByComparingTo("0.22505");
            assertThat(gateway.provider.requestCount()).isOne();
        }
    }

    @Test
    void aThinkingBudgetIsLoweredWithTheLimitAndTheCallersOwnLimitEndsAReplyAsUsual() {
        try (TestGateway gateway = start("0.25")) {
            gateway.provider.always(
                    "own-model", FakeReply.text("half an").usage(10, 100).stop(FakeReply.Stop.LENGTH));
            ObjectNode body =
                    TestClient.body(Format.OPENAI_CHAT, "own", false, "hi").put("max_tokens", 100);
            assertThat(send(gateway, Format.OPENAI_CHAT, body)
                            .json()
                            .at("/choices/0/finish_reason")
                            .asString())
                    .isEqualTo("length");

            body.put("max_tokens", 32_000).putObject("reasoning").put("max_tokens", 20_000);
            send(gateway, Format.OPENAI_CHAT, body);

            assertThat(gateway.provider
                            .requests()
                            .getLast()
                            .json()
                            .at("/reasoning/max_tokens")
                            .intValue())
                    .isEqualTo(sent(gateway, "max_tokens") / 2);
        }
    }

    @Test
    void theUsesOfAProvidersToolsAreCappedToWhatIsLeft() {
        try (TestGateway gateway = start("0.4")) {
            ObjectNode messages = turn("opus", "hi", 0).put("max_tokens", 100);
            messages.putArray("tools")
                    .addObject()
                    .put("type", "web_search_20250305")
                    .put("name", "web_search")
                    .put("max_uses", 500);
            send(gateway, messages);
            assertThat(gateway.provider
                            .takeRequest()
                            .json()
                            .at("/tools/0/max_uses")
                            .intValue())
                    .isBetween(25, 39);

            ObjectNode responses = TestClient.body(Format.OPENAI_RESPONSES, "codex", false, "hi")
                    .put("max_output_tokens", 100);
            responses.putArray("tools").addObject().put("type", "web_search");
            assertThat(send(gateway, Format.OPENAI_RESPONSES, responses)
                            .receipt()
                            .changes())
                    .anyMatch(change -> change.startsWith("set max_tool_calls"));
            assertThat(sent(gateway, "max_tool_calls")).isBetween(1, 30);
        }
    }
}
