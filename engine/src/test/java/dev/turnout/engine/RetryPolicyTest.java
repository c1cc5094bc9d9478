package dev.turnout.engine;

import static dev.turnout.engine.TestEngine.DOWN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.turnout.routing.Receipt;
import dev.turnout.testkit.FakeReply;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetryPolicyTest {
    @TempDir
    Path folder;

    @AutoClose
    TestEngine engine;

    @Test
    void everyRetryIsOnTheReceipt() {
        engine = new TestEngine(folder, "", "");
        engine.provider.enqueue("weak-model", FakeReply.hangUp(), DOWN);

        Receipt receipt = engine.ask().receipt();

        assertThat(receipt.calls())
                .extracting(Receipt.Attempt::purpose, Receipt.Attempt::status, call -> call.costUsd() != null)
                .containsExactly(
                        tuple(Receipt.Purpose.FAILED, null, false),
                        tuple(Receipt.Purpose.FAILED, 503, true),
                        tuple(Receipt.Purpose.ANSWER, 200, true));
        assertThat(receipt.costUsd())
                .as("a call that went unanswered may have been billed")
                .isNull();
        assertThat(receipt.knownCostUsd()).isEqualByComparingTo("0.000012");
        assertThat(receipt.fallbackActivated()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "403, true",
        "408, true",
        "429, true",
        "500, true",
        "529, true",
        "400, false",
        "401, false",
        "404, false"
    })
    void onlyAProviderThatIsDownIsReplaced(int status, boolean fallsBack) {
        engine = new TestEngine(folder, "max_retries = 0", "fallbacks = ['strong']");
        engine.provider.always("weak-model", FakeReply.error(status, "no, " + TestEngine.PROVIDER_KEY));

        TestEngine.Result response = engine.ask();

        assertThat(response.status()).isEqualTo(fallsBack ? 200 : status);
        assertThat(response.receipt().fallbackActivated()).isEqualTo(fallsBack);
        assertThat(response.receipt().calls().getFirst().status()).isEqualTo(status);
        assertThat(response.receipt().toJson() + response.failure()).doesNotContain(TestEngine.PROVIDER_KEY);
    }

    @Test
    void aTargetThatKeepsFailingCoolsDown() {
        engine = new TestEngine(folder, "failure_cooldown_ms = 600000", "");
        engine.provider.enqueue("weak-model", DOWN, DOWN, DOWN);
        assertThat(engine.ask().failure().getMessage()).contains("down");

        assertThat(engine.ask().failure().code()).isEqualTo("temporarily_unavailable");
        assertThat(engine.provider.requestCount()).isEqualTo(3);

        engine.advance(Duration.ofMinutes(10));
        assertThat(engine.ask().status()).isEqualTo(200);
    }

    @Test
    void aLongRetryAfterIsPassedOnAndHonoured() {
        engine = new TestEngine(folder, "", "");
        engine.provider.enqueue("weak-model", FakeReply.error(429, "slow down").header("retry-after", "899.5"));

        assertThat(engine.ask().failure().headers().get("retry-after")).isEqualTo("900");
        engine.advance(Duration.ofMinutes(5));
        assertThat(engine.ask().status()).isEqualTo(503);
        assertThat(engine.provider.requestCount()).isEqualTo(1);
    }

    @Test
    void anOutageIsNotMultipliedByRetries() {
        engine = new TestEngine(folder, "failure_cooldown_ms = 0\nmax_retries = 10", "");
        engine.provider.always("weak-model", DOWN);

        for (int i = 0; i < 50; i++) {
            engine.ask();
        }

        assertThat(engine.provider.requestCount()).isBetween(150L, 160L);
    }
}
