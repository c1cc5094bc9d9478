package dev.turnout.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.routing.Receipt;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.ReceivedRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyPoolTest {
    @TempDir
    Path folder;

    @AutoClose
    TestEngine engine;

    private void start(String clientKeys, FakeReply toKeyA, FakeReply toKeyB) {
        engine = new TestEngine(folder, "api_key_env = ['A', 'B']\n" + clientKeys, "fallbacks = ['strong']");
        engine.provider.script(
                "weak-model", request -> request.header("authorization").endsWith("a") ? toKeyA : toKeyB);
        engine.provider.always("strong-model", TestEngine.FINE);
    }

    private String keysUsedBy(int turns) {
        for (int i = 0; i < turns; i++) {
            assertThat(engine.ask().receipt().label()).isEqualTo("weak");
        }
        return engine.provider.requests().stream()
                .map(request -> request.header("authorization").substring("Bearer key-".length()))
                .collect(Collectors.joining());
    }

    @ParameterizedTest
    @CsvSource({"fill_first, aaaa", "round_robin, abab", "least_used, abab"})
    void theStrategySpreadsCalls(String strategy, String keys) {
        start("pool_strategy = \"" + strategy + "\"", TestEngine.FINE, TestEngine.FINE);

        assertThat(keysUsedBy(4)).isEqualTo(keys);
    }

    @ParameterizedTest
    @CsvSource({
        "429, Rate limit reached, aabb",
        "401, Bad key, abb",
        "402, No credit, abb",
        "429, You have reached your monthly spend limit, abb"
    })
    void aRefusedKeyRestsAndComesBack(int status, String message, String keys) {
        start("", FakeReply.error(status, message), TestEngine.FINE);

        assertThat(keysUsedBy(2)).isEqualTo(keys);
        engine.advance(Duration.ofHours(1));
        assertThat(keysUsedBy(1)).startsWith(keys + "a");
    }

    @Test
    void aPlansLimitTriesEveryKeyButNeverAnotherModel() {
        FakeReply capped = FakeReply.error(429, "You have reached your monthly spend limit")
                .header("retry-after", "7200");
        start("", capped, capped);

        TestEngine.Result response = engine.ask();

        assertThat(response.receipt().outcome()).isEqualTo(Receipt.Result.REFUSED);
        assertThat(response.failure().headers().get("retry-after")).isEqualTo("7200");
        assertThat(engine.provider.requests())
                .extracting(ReceivedRequest::model)
                .containsExactly("weak-model", "weak-model");
    }

    @Test
    void anEmptyAccountFallsBackWithoutARetry() {
        FakeReply empty = FakeReply.raw(
                429, "application/json", "{\"error\":{\"type\":\"insufficient_quota\",\"message\":\"x\"}}");
        start("", empty, empty);

        assertThat(engine.ask().receipt().calls())
                .extracting(Receipt.Attempt::label)
                .containsExactly("weak", "weak", "strong");
    }
}
