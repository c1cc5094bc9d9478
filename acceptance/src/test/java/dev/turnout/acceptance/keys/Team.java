package dev.turnout.acceptance.keys;

import dev.turnout.cli.internal.Main;
import dev.turnout.cli.internal.common.ProcessEnvironment;
import dev.turnout.gateway.TestClient;
import dev.turnout.gateway.TestGateway;
import dev.turnout.testkit.FakeReply;
import dev.turnout.wire.Format;
import dev.turnout.wire.internal.Json;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** A routes file with two keys. Input is free and an output token costs $0.001, or $0.01 on the strong model. */
final class Team {
    static final String SECRET = "team-secret-0123456789";
    static final String ADMIN_SECRET = "admin-secret-0123456789";
    static final String[] MEMBER = {"authorization", "Bearer " + SECRET};
    static final String[] ADMIN = {"x-api-key", ADMIN_SECRET};
    static final Map<String, String> ENVIRONMENT = Map.of("TEAM_KEY", SECRET, "ADMIN_KEY", ADMIN_SECRET);

    /** A path that is not the gateway's, and that the fake provider answers. */
    static final String PROXIED = "/elsewhere/responses";

    static final String WITHOUT_KEYS = """
            schema_version = 1
            [llm_clients.fake]
            format = "openai_chat"
            base_url = "BASE_URL"
            api_key_env = "PROVIDER_KEY"
            failure_cooldown_ms = 0
            max_retries = 0

            [targets]
            weak = { id = "weak-model", llm_client = "fake", price = { input = 0, output = 1000 }, usage_level = "low" }
            strong = { id = "strong-model", llm_client = "fake", price = { input = 0, output = 10000 }, usage_level = "top_tier" }
            judge = { id = "judge-model", llm_client = "fake", price = { input = 0, output = 1000 }, max_output_tokens = 200 }
            local = { id = "local-model", llm_client = "fake", price = { input = 0, output = 0 } }
            unpriced = { id = "unpriced-model", llm_client = "fake" }

            [routes]
            auto = { id = "auto", type = "llm_classifier", weak_target = "weak", strong_target = "strong", classifier_target = "judge", escalation = {} }
            big = { id = "big", type = "passthrough", target = "strong", fallbacks = ["local"] }
            small = { id = "small", type = "passthrough", target = "weak", fallbacks = ["local"] }
            free = { id = "free", type = "passthrough", target = "local" }
            odd = { id = "odd", type = "passthrough", target = "unpriced", fallbacks = ["local"] }
            """;

    /** What a command printed. */
    record Run(int exit, String out, String err) {
        JsonNode json() {
            return Json.MAPPER.readTree(out);
        }
    }

    private Team() {}

    /** The file, with these settings for the key "team". */
    static String routes(String terms) {
        return WITHOUT_KEYS + """
                [keys.boss]
                secret_env = "ADMIN_KEY"
                admin = true
                [keys.team]
                secret_env = "TEAM_KEY"
                """ + terms;
    }

    /** A gateway on this file, whose models answer with 100 tokens and whose judge finds trouble with 10. */
    static TestGateway start(Path folder, String routes) {
        TestGateway gateway = TestGateway.start(folder, routes, ENVIRONMENT);
        gateway.provider.otherwise(request -> FakeReply.text("ok").usage(5, 100));
        gateway.provider.always(
                "judge-model",
                FakeReply.text("{\"escalate\": true, \"reason\": \"stuck\"}").usage(5, 10));
        return gateway;
    }

    /** A member's turn with an output limit of 100, in a session, with as many earlier turns as its number. */
    static TestClient.Response turn(TestGateway gateway, String model, String session, int number) {
        String[] texts = new String[2 * number + 1];
        Arrays.setAll(texts, i -> i % 2 == 0 ? "step " + i : "ok");
        return gateway.client.post(
                "/v1/chat/completions",
                TestClient.body(Format.OPENAI_CHAT, model, false, texts).put("max_tokens", 100),
                MEMBER[0],
                MEMBER[1],
                "x-session-id",
                session);
    }

    static TestClient.Response turn(TestGateway gateway, String model) {
        return turn(gateway, model, "s", 0);
    }

    static JsonNode gauges(TestClient.Response response) {
        return Json.MAPPER.readTree(response.header("x-nous-credits-window-gauges"));
    }

    static String message(TestClient.Response response) {
        return response.error().required("message").asString();
    }

    /** Runs the command line with this folder as its home. */
    static Run turnout(Path home, Map<String, String> variables, String... arguments) {
        Map<String, String> environment = new HashMap<>(variables);
        environment.put("TURNOUT_HOME", home.toString());
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exit = Main.commandLine(new ProcessEnvironment(environment))
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(arguments);
        return new Run(exit, out.toString(), err.toString());
    }

    static Run turnout(Path home, String... arguments) {
        return turnout(home, Map.of(), arguments);
    }
}
