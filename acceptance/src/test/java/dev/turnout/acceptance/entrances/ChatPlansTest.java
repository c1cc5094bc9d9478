package dev.turnout.acceptance.entrances;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.turnout.testkit.FakeReply;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code /model} and {@code /usage}, with and without usage windows. */
class ChatPlansTest {
    private static final String MODELS = """
            {"data": [
              {"id": "giant", "top_tier": true, "pricing": {"prompt": "0.000005", "completion": "0.000025"}},
              {"id": "middling", "usage_level": "medium", "pricing": {"prompt": "-1", "completion": "-1"}},
              {"id": "cramped", "usage_level": "low", "context_length": 4096},
              {"id": "gift:free", "usage_level": "top_tier"}]}
            """;

    @TempDir
    Path folder;

    private final long reset =
            Instant.now().plus(Duration.ofMinutes(51 * 60 + 30)).toEpochMilli();
    private final List<String> asked = new CopyOnWriteArrayList<>();
    private SixAndTwo scene;
    private HttpServer vendor;
    private volatile boolean onPlan = true;

    @BeforeEach
    void start() throws IOException {
        scene = new SixAndTwo(folder);
        vendor = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        vendor.createContext("/v1/models", exchange -> send(exchange, 200, MODELS));
        vendor.createContext(
                "/api/oauth/account",
                exchange -> send(
                        exchange,
                        200,
                        onPlan
                                ? "{\"usage_window\": {\"gauges\": " + gauges(4000)
                                        + ", \"featured_model_ids\": [\"giant\", \"cramped\", \"middling\"]}}"
                                : "{}"));
        vendor.createContext("/v1/chat/completions", this::complete);
        vendor.start();
        Files.writeString(
                scene.home.resolve("config.yaml"),
                "model: {default: giant, base_url: 'http://127.0.0.1:"
                        + vendor.getAddress().getPort() + "/v1', key_env: OPENAI_API_KEY}");
    }

    @AfterEach
    void end() {
        vendor.stop(0);
        scene.close();
    }

    @Test
    void aPlanShowsSizesInPlaceOfPrices() throws Exception {
        assertThat(ChatTest.piped(scene, 0, "/model", "/usage"))
                .containsPattern("\\* giant +Large\n +middling +Medium\n +cramped +Small\n +gift:free +Free\n")
                .containsPattern("Today .* 92% used +resets in 2d 3h")
                .doesNotContain("per million");
    }

    @Test
    void withoutAPlanPricesAreShown() throws Exception {
        onPlan = false;
        assertThat(ChatTest.piped(scene, 0, "/model --find I"))
                .containsPattern("giant +\\$5(.00)? in, \\$25(.00)? out per million\n +middling +price unknown")
                .doesNotContain("Large", "cramped");
    }

    @Test
    void aSpentWindowSuggestsModelsAndChangesNone() throws Exception {
        String shown = ChatTest.piped(scene, 1, "first", "/model middling", "second", "third");

        assertThat(shown)
                .contains(
                        "No other model was tried",
                        "You can go on with `/model middling` (included), or `/model gift:free` (free).")
                .containsOnlyOnce("\"Today\" is 92% used");
        assertThat(asked).containsExactly("giant", "middling", "middling");
    }

    @Test
    void aKeysAllowanceIsAPlanTooAndItsRoutesAreAllThatIsOffered() throws Exception {
        Files.writeString(scene.home.resolve("config.yaml"), "");
        Files.writeString(scene.home.resolve(".env"), "TURNOUT_KEY=the-key-of-the-whole-team\nK=k-of-the-provider");
        Files.writeString(scene.home.resolve("routes.toml"), """
                schema_version = 1
                llm_clients.p = { format = "openai_chat", base_url = "%s", api_key_env = "K" }
                targets.weak = { id = "small", llm_client = "p", price = { input = 1, output = 2 }, usage_level = "low" }
                routes.auto = { id = "auto", type = "passthrough", target = "weak" }
                routes.closed = { id = "closed", type = "passthrough", target = "weak" }
                keys.team = { secret_env = "TURNOUT_KEY", routes = ["auto"], allowances = [{ window = "month", usd = 10 }] }
                """.formatted(scene.provider.baseUrl()));
        scene.provider.always("small", FakeReply.text("Hello.").usage(1000, 100));

        assertThat(ChatTest.piped(scene, 1, "hello", "/model", "/usage", "/model closed"))
                .containsPattern("\\* auto +Small +route to small\nSwitch with")
                .containsPattern("Key team\n +This month .* <1% used .* \\$0.0012 of \\$10")
                .contains("may use only the routes [auto]");
    }

    private void complete(HttpExchange exchange) throws IOException {
        String model = SixAndTwo.JSON
                .readTree(exchange.getRequestBody().readAllBytes())
                .path("model")
                .asString();
        asked.add(model);
        exchange.getResponseHeaders().add("x-nous-credits-version", "1");
        exchange.getResponseHeaders().add("x-nous-credits-denominator-kind", "usage_window");
        exchange.getResponseHeaders().add("x-nous-credits-window-gauges", gauges(10_000));
        if (model.equals("giant")) {
            send(
                    exchange,
                    402,
                    "{\"status\": 402, \"code\": \"usage_window_and_credits_exhausted\", \"message\": \"spent\"}");
        } else {
            send(
                    exchange,
                    200,
                    "{\"choices\": [{\"message\": {\"role\": \"assistant\", \"content\": \"Hi.\"}, \"finish_reason\": \"stop\"}]}");
        }
    }

    private String gauges(int topTier) {
        return """
                [{"id": "day", "scope": "all", "label": "Today", "used_bp": 9250, "resets_at_ms": %d}, \
                {"id": "top_tier", "scope": "top_tier", "label": "Top", "used_bp": %d, "resets_at_ms": %d}]""".formatted(reset, topTier, reset);
    }

    private static void send(HttpExchange exchange, int status, String body) throws IOException {
        try (exchange) {
            exchange.getResponseHeaders().add("content-type", "application/json");
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write(body.getBytes(UTF_8));
        }
    }
}
