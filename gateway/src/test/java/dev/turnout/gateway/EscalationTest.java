package dev.turnout.gateway;

import static dev.turnout.gateway.TestGateway.STRIKE;
import static dev.turnout.wire.Format.OPENAI_CHAT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.turnout.routing.Decision;
import dev.turnout.routing.Receipt;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.Gate;
import dev.turnout.wire.Format;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

class EscalationTest {

    @AutoClose
    TestGateway gateway;

    @BeforeEach
    void start(@TempDir Path folder) {
        gateway = TestGateway.start(folder, TestGateway.routes(OPENAI_CHAT));
        gateway.provider
                .always("weak-model", FakeReply.deltas("feeble").usage(1000, 100))
                .always("strong-model", FakeReply.deltas("mighty").usage(1000, 100))
                .always("judge-model", STRIKE);
    }

    private TestClient.Response turn(Format format, boolean stream, int number, String... headers) {
        String[] texts = IntStream.range(0, 2 * number - 1)
                .mapToObj(i -> i % 2 == 0 ? "try " + i : i < 3 ? "feeble" : "mighty")
                .toArray(String[]::new);
        return gateway.client.post(TestClient.path(format), TestClient.body(format, "auto", stream, texts), headers);
    }

    @ParameterizedTest
    @FieldSource("dev.turnout.wire.Formats#ALL")
    void theSecondStrikeMovesASessionWithoutAHeaderToTheStrongModel(Format format) {
        Receipt first = turn(format, true, 1).receipt();
        TestClient.Response second = turn(format, true, 2);
        Receipt third = turn(format, false, 3).receipt();

        assertThat(first.label()).isEqualTo("weak");
        assertThat(second.body()).contains("mighty").doesNotContain("feeble");
        assertThat(second.receipt().calls())
                .extracting(Receipt.Attempt::purpose)
                .containsExactly(Receipt.Purpose.DISCARDED, Receipt.Purpose.JUDGE, Receipt.Purpose.ANSWER);
        assertThat(second.receipt().costUsd()).isEqualByComparingTo("0.01326");
        assertThat(second.receipt().fallbackActivated()).isFalse();
        assertThat(third.calls()).extracting(Receipt.Attempt::label).containsExactly("strong");
        assertThat(third.session()).isEqualTo(first.session());
    }

    @Test
    void aHealthyTurnEndsBeforeItsJudgeAndTheNextOneStartsBeforeTheVerdict() {
        Gate judge = new Gate();
        gateway.provider.enqueue("judge-model", STRIKE.stall(judge));

        Receipt first = turn(OPENAI_CHAT, true, 1).receipt();
        assertThat(first.complete()).isFalse();
        assertThat(gateway.client.get("/v1/receipts/" + first.id()).body()).isEqualTo(first.toJson());

        CompletableFuture<TestClient.Response> second = CompletableFuture.supplyAsync(() -> turn(OPENAI_CHAT, true, 2));
        gateway.provider.awaitRequests(3);
        assertThat(second).isNotDone();
        judge.open();

        assertThat(second.join().receipt().label()).isEqualTo("strong");
        gateway.awaitIdle();
        Receipt completed = Receipt.fromJson(
                gateway.client.get("/v1/receipts/" + first.id()).body());
        assertThat(completed.complete()).isTrue();
        assertThat(completed.costUsd()).isEqualByComparingTo("0.00126");
    }

    @Test
    void aCutReplyIsNotJudged() throws InterruptedException {
        gateway.provider.enqueue("weak-model", FakeReply.text("one two three").cutAfter(2));

        assertThat(turn(OPENAI_CHAT, true, 1).json().has("error")).isTrue();

        assertThat(gateway.takeReceipt().outcome()).isEqualTo(Receipt.Result.FAILED);
        assertThat(gateway.provider.requests("judge-model")).isEmpty();
    }

    @Test
    void aHeldReplyThatBreaksIsReplacedUnseen() {
        turn(OPENAI_CHAT, true, 1);
        gateway.provider.enqueue(
                "weak-model", FakeReply.text("feeble two three").cutAfter(2));

        TestClient.Response second = turn(OPENAI_CHAT, true, 2);

        assertThat(second.body()).contains("mighty").doesNotContain("feeble");
        assertThat(second.receipt().fallbackActivated()).isTrue();
    }

    @Test
    void aForgottenSessionStartsAgain() {
        turn(OPENAI_CHAT, false, 1, "x-session-id", "a/b c");
        assertThat(turn(OPENAI_CHAT, false, 2, "x-session-id", "a/b c")
                        .receipt()
                        .label())
                .isEqualTo("strong");

        assertThat(gateway.client.send("DELETE", "/v1/sessions/a%2Fb%20c", "").status())
                .isEqualTo(200);

        assertThat(turn(OPENAI_CHAT, false, 3, "x-session-id", "a/b c")
                        .receipt()
                        .label())
                .isEqualTo("weak");
        assertThat(gateway.client.send("DELETE", "/v1/sessions/other", "").status())
                .isEqualTo(404);
    }

    @Test
    void aForcedTargetSkipsTheRouterAndPinsNothing() {
        Receipt forced = turn(OPENAI_CHAT, false, 1, "x-session-id", "s", "x-turnout-target", "strong")
                .receipt();

        assertThat(forced.calls()).extracting(Receipt.Attempt::label).containsExactly("strong");
        assertThat(turn(OPENAI_CHAT, false, 2, "x-session-id", "s").receipt().label())
                .isEqualTo("weak");
    }

    @ParameterizedTest
    @ValueSource(strings = {"weak", "strong"})
    void shadowDecidesAndRecordsButAlwaysServesItsTarget(String shadow) {
        gateway.reload(TestGateway.routes(OPENAI_CHAT, "", "shadow = \"" + shadow + "\""));

        Receipt first = turn(OPENAI_CHAT, true, 1, "x-session-id", "s").receipt();
        Receipt second = turn(OPENAI_CHAT, true, 2, "x-session-id", "s").receipt();

        assertThat(List.of(first, second)).extracting(Receipt::label).containsOnly(shadow);
        assertThat(second.decisions())
                .extracting(Decision::selectedModel, Decision::source)
                .containsExactly(tuple("strong", "escalated"), tuple(shadow, "shadow"));
        assertThat(gateway.provider.requests(shadow + "-model")).hasSize(2);
    }
}
