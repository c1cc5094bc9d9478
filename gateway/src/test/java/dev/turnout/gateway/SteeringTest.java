package dev.turnout.gateway;

import static dev.turnout.wire.Format.OPENAI_CHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.routing.Decision;
import dev.turnout.routing.Receipt;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.FakeUsage;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What overrules a strategy: the user, shadow mode and the price of a lost cache. */
class SteeringTest {
    private static final String FORCE = "x-turnout-target";
    private static final String STAGE = """
            [routes.stage]
            id = "stage"
            type = "auto"
            capable_target = "strong"
            efficient_target = "weak"
            step_down_payback_turns = %d
            """;

    @AutoClose
    TestGateway gateway;

    private int turns;

    @BeforeEach
    void start(@TempDir Path folder) {
        gateway = TestGateway.start(folder, routes(""));
        gateway.provider
                .always("judge-model", TestGateway.STRIKE)
                .otherwise(request -> FakeReply.text("ok").usage(new FakeUsage(0, 100_000, 0, 0, 10, 0)));
    }

    private static String routes(String routeKeys) {
        return TestGateway.routes(OPENAI_CHAT, "max_retries = 0", routeKeys)
                .replace("input = 1, output = 2", "input = 2, output = 2");
    }

    private TestClient.Response turn(String route, String forced) {
        return gateway.client.post(
                TestClient.path(OPENAI_CHAT),
                TestClient.body(OPENAI_CHAT, route, false, "turn " + ++turns),
                "x-session-id",
                "s",
                FORCE,
                forced);
    }

    private String served(String route, String forced) {
        return turn(route, forced).receipt().label();
    }

    @Test
    void aStepDownWaitsUntilTheCacheHasLapsed() {
        gateway.reload(routes("") + STAGE.formatted(1));
        served("stage", "strong");

        Receipt kept = turn("stage", "").receipt();

        assertThat(kept.label()).isEqualTo("strong");
        assertThat(kept.decisions().getLast().source()).isEqualTo("cache_kept");
        assertThat(kept.decisions().getLast().reasoning()).contains("$0.20002 against $0.1002");
        gateway.advance(Duration.ofMinutes(5));
        assertThat(served("stage", "")).isEqualTo("weak");
    }

    @Test
    void aStepDownThatPaysBackInTimeIsTaken() {
        gateway.reload(routes("") + STAGE.formatted(3));
        served("stage", "strong");

        assertThat(served("stage", "")).isEqualTo("weak");
    }

    @Test
    void aForcedTargetBeatsTheLatchAndLeavesIt() {
        served("auto", "");
        assertThat(served("auto", "")).isEqualTo("strong");

        assertThat(served("auto", "weak-model")).isEqualTo("weak");
        assertThat(served("auto", "")).isEqualTo("strong");
    }

    @Test
    void aForcedTargetHasNoStandInAndMustBeOneThatAnswers() {
        gateway.reload(routes("fallbacks = [\"strong\"]\nshadow = \"strong\""));
        gateway.provider.always("weak-model", FaultsTest.DOWN);

        assertThat(turn("auto", "weak").status()).isEqualTo(503);
        assertThat(turn("auto", "judge").status()).isEqualTo(400);
        assertThat(gateway.provider.requestCount()).isEqualTo(1);
    }

    @Test
    void aForgottenSessionLosesItsStrike() {
        served("auto", "");
        gateway.awaitIdle();

        assertThat(gateway.client.send("DELETE", "/v1/sessions/s", "").status()).isEqualTo(200);

        assertThat(served("auto", "")).isEqualTo("weak");
        assertThat(served("auto", "")).isEqualTo("strong");
    }

    @Test
    void shadowAddsNothingToTheRequest() {
        gateway.reload(routes("") + """
                [routes.plan]
                id = "plan"
                type = "plan_execute"
                capable_target = "strong"
                efficient_target = "weak"
                shadow = "weak"
                """);

        Receipt receipt = turn("plan", "").receipt();

        assertThat(receipt.decisions()).extracting(Decision::selectedModel).containsExactly("strong", "weak");
        assertThat(gateway.provider.requestCount()).isEqualTo(1);
        assertThat(gateway.provider.takeRequest("weak-model").json().path("messages"))
                .hasSize(1);
    }

    @Test
    void shadowServesItsTargetThoughTheRoutersModelsAreDown() {
        gateway.reload(routes("shadow = \"strong\""));
        gateway.provider.enqueue("weak-model", FakeReply.error(400, "no"));
        gateway.provider.always("judge-model", FaultsTest.DOWN);

        assertThat(served("auto", "")).isEqualTo("strong");
        assertThat(served("auto", "")).isEqualTo("strong");
    }
}
