package dev.turnout.acceptance.keys;

import dev.turnout.gateway.TestClient;
import dev.turnout.gateway.TestGateway;
import dev.turnout.ledger.internal.Key;
import dev.turnout.ledger.internal.KeyStatus;
import dev.turnout.testkit.FakeUsage;
import dev.turnout.wire.Format;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Arrays;
import tools.jackson.databind.node.ObjectNode;

/** A gateway before real models' prices, and conversations of the size that coding agents send. */
final class LargeTurns {
    /** 200 KB, which the fake provider takes for 50,000 tokens. */
    static final String HISTORY = "some code ".repeat(20_000);

    /** A large turn that is mostly cached. At $5 and $25 per million tokens it costs $0.04. */
    static final FakeUsage CACHED = new FakeUsage(0, 50_000, 400, 0, 500, 0);

    static final String OPUS = "claude-opus-4-8";
    static final String GPT = "gpt-5.5";

    private static final String ROUTES = """
            schema_version = 1
            [llm_clients]
            messages = { format = "anthropic_messages", base_url = "BASE_URL", api_key_env = "PROVIDER_KEY", failure_cooldown_ms = 0, max_retries = RETRIES }
            chat = { format = "openai_chat", base_url = "BASE_URL", api_key_env = "PROVIDER_KEY", failure_cooldown_ms = 0, max_retries = 0 }
            responses = { format = "openai_responses", base_url = "BASE_URL", api_key_env = "PROVIDER_KEY" }
            [targets]
            opus = { id = "claude-opus-4-8", llm_client = "messages" }
            fable = { id = "claude-fable-5", llm_client = "messages" }
            gpt = { id = "gpt-5.5", llm_client = "chat" }
            codex = { id = "gpt-5.5", llm_client = "responses" }
            own = { id = "own-model", llm_client = "chat", price = { input = 5, output = 25 } }
            repriced = { id = "gpt-5.4", llm_client = "chat", price = { input = 1, output = 2 } }
            [routes]
            opus = { id = "opus", type = "passthrough", target = "opus" }
            fable = { id = "fable", type = "passthrough", target = "fable" }
            gpt = { id = "gpt", type = "passthrough", target = "gpt" }
            codex = { id = "codex", type = "passthrough", target = "codex" }
            own = { id = "own", type = "passthrough", target = "own" }
            repriced = { id = "repriced", type = "passthrough", target = "repriced" }
            [keys.boss]
            secret_env = "ADMIN_KEY"
            admin = true
            [keys.team]
            secret_env = "TEAM_KEY"
            allowances = [{ window = "month", usd = ALLOWANCE }]
            """;

    private LargeTurns() {}

    static TestGateway start(Path home, String usd, int retries) {
        return TestGateway.start(
                home, ROUTES.replace("RETRIES", String.valueOf(retries)).replace("ALLOWANCE", usd), Team.ENVIRONMENT);
    }

    /** The streamed turn of this number in a conversation that opens with this text, with a limit of 32,000. */
    static ObjectNode turn(String route, String opening, int number) {
        String[] texts = new String[2 * number + 1];
        Arrays.setAll(texts, i -> i == 0 ? opening : "step " + i);
        return TestClient.body(Format.ANTHROPIC_MESSAGES, route, true, texts).put("max_tokens", 32_000);
    }

    static TestClient.Response send(TestGateway gateway, Format format, ObjectNode body) {
        return gateway.client.post(TestClient.path(format), body, Team.MEMBER);
    }

    static TestClient.Response send(TestGateway gateway, ObjectNode body) {
        return send(gateway, Format.ANTHROPIC_MESSAGES, body);
    }

    /** Sends a turn, leaves as soon as its answer has begun, and returns the status. */
    static int cancel(TestGateway gateway, Format format, ObjectNode body) throws IOException, InterruptedException {
        HttpClient http =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        try {
            HttpRequest request = HttpRequest.newBuilder(gateway.origin.resolve(TestClient.path(format)))
                    .headers(Team.MEMBER)
                    .POST(HttpRequest.BodyPublishers.ofString(body.toString()))
                    .build();
            return http.send(request, HttpResponse.BodyHandlers.ofInputStream()).statusCode();
        } finally {
            http.shutdownNow();
        }
    }

    static KeyStatus.Balance balance(TestGateway gateway) {
        gateway.awaitIdle();
        Key key = gateway.gateway
                .engine()
                .config()
                .accounting()
                .key("team", gateway.ledger)
                .orElseThrow();
        return gateway.ledger
                .accounts()
                .standing(key, null)
                .readings()
                .getFirst()
                .balance();
    }
}
