package dev.turnout.acceptance.keys;

import static dev.turnout.acceptance.keys.Team.ADMIN;
import static dev.turnout.acceptance.keys.Team.MEMBER;
import static dev.turnout.acceptance.keys.Team.gauges;
import static dev.turnout.acceptance.keys.Team.message;
import static dev.turnout.acceptance.keys.Team.turn;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.gateway.TestClient;
import dev.turnout.gateway.TestClient.Response;
import dev.turnout.gateway.TestGateway;
import dev.turnout.routing.Receipt;
import dev.turnout.testkit.FakeReply;
import dev.turnout.wire.Format;
import dev.turnout.wire.internal.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

/** Keys, routes and allowances hold beside the three model endpoints too. */
class OtherEndpointsTest {
    private static final String COMPACT = "/v1/responses/compact";
    private static final String COUNT = "/v1/responses/input_tokens";
    private static final String DECISION = "/v1/decision";

    @TempDir
    Path home;

    /** The provider speaks Responses, and the strong model writes at most 100 tokens, or $1. */
    private TestGateway start(String terms) {
        return Team.start(
                home,
                "fallback_client = \"fake\"\n"
                        + Team.routes(terms)
                                .replace("openai_chat", "openai_responses")
                                .replace("usage_level = \"top_tier\"", "max_output_tokens = 100"));
    }

    private static ObjectNode history(String model) {
        return TestClient.body(Format.OPENAI_RESPONSES, model, false, "a story").without("stream");
    }

    private static ObjectNode question(String model) {
        return Json.object()
                .put("input_format", "openai_chat")
                .set(
                        "request",
                        TestClient.body(Format.OPENAI_CHAT, model, false, "hi").put("max_tokens", 100));
    }

    @Test
    void eachNeedsAKeyThatHasTheRoute() {
        try (TestGateway gateway = start("routes = [\"small\"]")) {
            Map.of(
                            COMPACT,
                            history("big"),
                            COUNT,
                            history("big"),
                            "/v1/messages/count_tokens",
                            TestClient.body(Format.ANTHROPIC_MESSAGES, "big", false, "hi"),
                            DECISION,
                            question("big"),
                            Team.PROXIED,
                            history("strong-model"))
                    .forEach((path, body) -> {
                        assertThat(gateway.client.post(path, body).status())
                                .as(path)
                                .isEqualTo(401);
                        assertThat(gateway.client.post(path, body, MEMBER).status())
                                .as(path)
                                .isEqualTo(403);
                    });
            assertThat(gateway.provider.requestCount()).isZero();
        }
    }

    @Test
    void reportsAreForAdminsAndASessionsFiguresForItsOwner() {
        try (TestGateway gateway = start("")) {
            turn(gateway, "small", "ours", 0);
            gateway.client.ask(Format.OPENAI_CHAT, "small", false, ADMIN[0], ADMIN[1], "x-session-id", "theirs");
            gateway.client.ask(Format.OPENAI_CHAT, "small", false, ADMIN[0], ADMIN[1], "x-session-id", "ours");
            String session = "/v1/routing/session-stats?session_id=";

            assertThat(gateway.client.get(session + "ours").status()).isEqualTo(401);
            assertThat(gateway.client.get(session + "theirs", MEMBER).status()).isEqualTo(404);
            assertThat(gateway.client
                            .get(session + "ours", MEMBER)
                            .json()
                            .path("total_calls")
                            .asInt())
                    .isEqualTo(1);
            assertThat(gateway.client
                            .get(session + "ours", ADMIN)
                            .json()
                            .path("total_calls")
                            .asInt())
                    .isEqualTo(2);
            Map.of("/v1/stats", "GET", "/metrics", "GET", "/v1/stats/reset", "POST")
                    .forEach((path, method) -> assertThat(List.of(new String[0], MEMBER, ADMIN))
                            .as(path)
                            .map(key ->
                                    gateway.client.send(method, path, "", key).status())
                            .containsExactly(401, 403, 200));
        }
    }

    @Test
    void aSpentKeyMayCountTokensButNotUseTheRawProxy() {
        try (TestGateway gateway = start("allowances = [{ window = \"day\", usd = 0 }]")) {
            assertThat(message(gateway.client.post(Team.PROXIED, history("weak-model"), MEMBER)))
                    .contains("fallback_client", "no allowance");
            assertThat(gateway.provider.requestCount()).isZero();
            gateway.client.post(Team.PROXIED, history("weak-model"), ADMIN);
            assertThat(gateway.provider.takeRequest().headers()).doesNotContainKeys("x-api-key", "authorization");

            assertThat(gateway.client
                            .post(COUNT, history("big"), MEMBER)
                            .json()
                            .path("input_tokens")
                            .asInt())
                    .isPositive();
        }
    }

    @Test
    void compactionSpendsTheAllowanceAndIsRefusedLikeATurn() {
        try (TestGateway gateway = start("allowances = [{ window = \"session\", usd = 1.25 }]")) {
            gateway.provider.helpers(request -> FakeReply.raw(
                    200,
                    "application/json",
                    "{\"output\": [], \"usage\": {\"input_tokens\": 9, \"output_tokens\": 50}}"));
            String[] inSession = {MEMBER[0], MEMBER[1], "x-session-id", "s"};

            Response paid = gateway.client.post(COMPACT, history("big"), inSession);
            Response refused = gateway.client.post(COMPACT, history("big"), inSession);

            assertThat(paid.receipt().key()).isEqualTo("team");
            assertThat(gauges(paid).at("/0/used_bp").asInt()).isEqualTo(4000);
            assertThat(refused.status()).isEqualTo(402);
            assertThat(message(refused)).contains("needs up to $1.00, and $0.75 is left", "You can use now: `free`");
            assertThat(gauges(refused)).isEqualTo(gauges(paid));
            assertThat(refused.receipt().outcome()).isEqualTo(Receipt.Result.REFUSED);
            assertThat(gateway.provider.requestCount()).isEqualTo(1);
        }
    }

    @Test
    void aProvidersSpentPlanIsExplainedWhenItRefusesACompaction() {
        try (TestGateway gateway = start("")) {
            gateway.provider.helpers(request -> FakeReply.raw(
                    402,
                    "application/json",
                    "{\"code\": \"usage_window_and_credits_exhausted\", \"message\": \"No.\"}"));

            Response refused = gateway.client.post(COMPACT, history("big"), MEMBER);

            assertThat(refused.status()).isEqualTo(402);
            assertThat(message(refused)).contains("The plan at provider fake does not cover strong-model", "`free`");
        }
    }

    @Test
    void theCallsBehindADecisionSpendTheAllowance() {
        try (TestGateway gateway = Team.start(
                home,
                Team.routes("allowances = [{ window = \"month\", usd = 0.3 }]")
                        .replace("escalation = {}", "escalation = { confirmations = 1 }"))) {
            Response paid = gateway.client.post(DECISION, question("auto"), MEMBER);
            Response refused = gateway.client.post(DECISION, question("auto"), MEMBER);

            assertThat(paid.json().at("/selected/target").asString()).isEqualTo("strong");
            assertThat(gauges(paid).at("/0/used_bp").asInt()).isEqualTo(3666);
            assertThat(refused.status()).isEqualTo(402);
            assertThat(message(refused)).contains("judge-model needs up to $0.20", "You can use now: `free`");
        }
    }
}
