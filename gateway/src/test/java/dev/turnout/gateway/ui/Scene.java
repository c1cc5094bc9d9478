package dev.turnout.gateway.ui;

import dev.turnout.delegation.Delegation;
import dev.turnout.gateway.TestClient;
import dev.turnout.gateway.TestGateway;
import dev.turnout.routing.Receipt;
import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.FakeUsage;
import dev.turnout.wire.Format;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** A gateway whose home is a folder, and traffic for it. Each answer has 10,000 prompt tokens and 1,000 of output. */
final class Scene implements AutoCloseable {
    static final String ADMIN = "admin-secret-0123456789";
    static final String MEMBER = "team-secret-0123456789";

    /** A turn costs $0.10 on weak, and $1 on strong, with $0.01 for its judge. */
    static final String ROUTES = """
            schema_version = 1
            fallback_client = "fake"
            [llm_clients.fake]
            format = "openai_chat"
            base_url = "BASE_URL"
            api_key_env = "PROVIDER_KEY"
            failure_cooldown_ms = 0
            max_retries = 0
            [targets]
            weak = { id = "weak-model", llm_client = "fake", price = { input = 0, output = 100 }, usage_level = "medium" }
            strong = { id = "strong-model", llm_client = "fake", price = { input = 0, output = 1000 }, usage_level = "top_tier" }
            judge = { id = "judge-model", llm_client = "fake", price = { input = 0, output = 100 }, usage_level = "low", max_output_tokens = 200 }
            local = { id = "local-model", llm_client = "fake", price = { input = 0, output = 0 } }
            [routes]
            auto = { id = "auto", type = "llm_classifier", weak_target = "weak", strong_target = "strong", classifier_target = "judge", escalation = {} }
            spare = { id = "spare", type = "passthrough", target = "local", fallbacks = ["weak"] }
            """;

    static final String KEYS = """
            [keys.boss]
            secret_env = "ADMIN_KEY"
            admin = true
            allowances = [{ window = "month", usd = 900 }]
            [keys.team]
            secret_env = "TEAM_KEY"
            allowances = [{ window = "day", usd = 2 }]
            """;

    static final String CONFIG = """
            # My settings.
            model:
              default: parent-model
              base_url: BASE_URL
              api_key: sk-parent-0123456789
            delegation:
              backend: model_map  # chosen with care
              max_spawn_depth: 2
              backends:
                model_map:
                  options:
                    # The cheap one.
                    - name: fast
                      description: Lookups.
                      model: weak-model
                      base_url: BASE_URL
                      api_key: sk-option-0123456789
                      price: {input: 0, output: 100}
            """;

    final Path home;
    final TestGateway gateway;
    final FakeProvider provider;
    final TestClient client;
    private final Map<String, Integer> turns = new HashMap<>();

    Scene(Path home, String routes) {
        this.home = home;
        gateway = TestGateway.start(home, routes, Map.of("ADMIN_KEY", ADMIN, "TEAM_KEY", MEMBER));
        provider = gateway.provider;
        client = gateway.client;
        provider.otherwise(request -> FakeReply.text("ok").usage(new FakeUsage(10_000, 0, 0, 0, 1000, 0)))
                .always("weak-model", FakeReply.text("ok").usage(new FakeUsage(1000, 9000, 0, 0, 1000, 0)))
                .always("judge-model", verdict(false, "all is well"));
    }

    static FakeReply verdict(boolean escalate, String reason) {
        return FakeReply.text(Json.object()
                        .put("escalate", escalate)
                        .put("reason", reason)
                        .toString())
                .usage(10, 100);
    }

    String token() {
        return gateway.gateway.access().settingsToken().orElseThrow();
    }

    /** A session's next turn, once its judge has ended too. */
    Receipt turn(String route, String session, String... headers) throws InterruptedException {
        String[] texts = new String[2 * turns.merge(session, 1, Integer::sum) - 1];
        Arrays.setAll(texts, i -> i % 2 == 0 ? "step " + i : "ok");
        client.post(
                "/v1/chat/completions",
                TestClient.body(Format.OPENAI_CHAT, route, false, texts).put("max_tokens", 1000),
                Stream.concat(Stream.of("x-session-id", session), Stream.of(headers))
                        .toArray(String[]::new));
        return gateway.takeReceipt();
    }

    /** A healthy turn, a strike, and the strike that escalates: $0.11, $0.11 and $1.11. */
    Receipt escalate(String session, String reason) throws InterruptedException {
        provider.enqueue("judge-model", verdict(false, "fine"), verdict(true, reason), verdict(true, "it still loops"));
        turn("auto", session);
        turn("auto", session);
        return turn("auto", session);
    }

    void writeConfig(String text) throws IOException {
        Files.writeString(home.resolve("config.yaml"), text.replace("BASE_URL", provider.baseUrl()));
    }

    String config() throws IOException {
        return Files.readString(home.resolve("config.yaml"));
    }

    /** As another process would open it: it shares only the home folder with the gateway. */
    Delegation delegation() throws IOException {
        return Delegation.builder()
                .home(home)
                .environment(Map.of("PROVIDER_KEY", TestGateway.PROVIDER_KEY))
                .workingDirectory(Files.createDirectories(home.resolveSibling("work")))
                .warnings(warning -> {})
                .open();
    }

    @Override
    public void close() {
        gateway.close();
    }
}
