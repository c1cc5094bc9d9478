package dev.turnout.acceptance.keys;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.cli.internal.Main;
import dev.turnout.gateway.TestClient;
import dev.turnout.testkit.FakeError;
import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.ReceivedRequest;
import dev.turnout.wire.Format;
import dev.turnout.wire.Formats;
import dev.turnout.wire.internal.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A real {@code turnout serve} holds marked secrets, and its providers quote them back wherever they can. Then all that
 * it answered, printed, stored and sent is searched for them.
 */
class PlantedSecretsTest {
    private static final String MARK = "planted";
    private static final String CALLERS_OWN = "planted-callers-own-token";

    private static final Map<String, String> ENVIRONMENT = Map.of(
            "FIRST_KEY", "planted-first-provider-key",
            "SECOND_KEY", "planted-second-provider-key",
            "TEAM_KEY", "planted-team-gateway-key",
            "ADMIN_KEY", "planted-admin-gateway-key");

    private static final String ROUTES = """
            schema_version = 1
            fallback_client = "forwarded"
            [llm_clients]
            first = { format = "openai_responses", base_url = "%s", api_key_env = "FIRST_KEY", PLAIN }
            second = { format = "anthropic_messages", base_url = "%s", api_key_env = "SECOND_KEY", PLAIN }
            forwarded = { format = "openai_chat", base_url = "%s", forward_auth = true, PLAIN }
            [targets]
            first = { id = "first", llm_client = "first", price = { input = 1, output = 1 } }
            second = { id = "second", llm_client = "second", price = { input = 1, output = 1 } }
            judge = { id = "judge", llm_client = "second", price = { input = 1, output = 1 } }
            own = { id = "own", llm_client = "forwarded", price = { input = 1, output = 1 } }
            [routes]
            first = { id = "first", type = "passthrough", target = "first", fallbacks = ["second"] }
            own = { id = "own", type = "passthrough", target = "own", fallbacks = ["second"] }
            auto = { id = "auto", type = "llm_classifier", weak_target = "first", strong_target = "second", \
            classifier_target = "judge", escalation = { confirmations = 1 } }
            [keys]
            team = { secret_env = "TEAM_KEY", allowances = [{ window = "day", usd = 100 }] }
            boss = { secret_env = "ADMIN_KEY", admin = true }
            """.replace("PLAIN", "max_retries = 0, failure_cooldown_ms = 0");

    private static final List<String> TROUBLES = List.of("none", "400", "402", "500", "event", "garbage", "401");

    @TempDir
    Path home;

    @AutoClose
    FakeProvider first = FakeProvider.start();

    @AutoClose
    FakeProvider second = FakeProvider.start();

    @AutoClose
    FakeProvider forwarded = FakeProvider.start();

    private final List<String> answers = new ArrayList<>();

    @Test
    void noSecretIsAnsweredPrintedStoredOrSentToTheWrongPlace() throws IOException {
        for (FakeProvider provider : List.of(first, second, forwarded)) {
            provider.otherwise(PlantedSecretsTest::quoteTheKey).helpers(PlantedSecretsTest::quoteTheKey);
        }
        second.script("judge", request -> FakeReply.error(500, "refused " + credentials(request)));
        Files.writeString(
                home.resolve("routes.toml"), ROUTES.formatted(first.baseUrl(), second.baseUrl(), forwarded.baseUrl()));
        String issued = Team.turnout(home, "keys", "create", "issued").out().strip();

        String printed = serve(issued);

        for (String[] command : new String[][] {{"keys", "list", "--json"}, {"usage"}, {"serve", "--dry-run"}}) {
            answers.add(Team.turnout(home, ENVIRONMENT, command).toString());
        }
        assertThat(answers).anyMatch(answer -> answer.contains("refused [redacted]"));
        assertThat(answers).anyMatch(answer -> answer.contains("# TYPE"));
        answers.forEach(answer -> assertThat(answer).doesNotContain(MARK, issued));
        assertThat(printed).contains("FALLBACK", "FAILED").doesNotContain(MARK, issued);
        assertThat(home.resolve("routing.jsonl")).isNotEmptyFile();
        try (Stream<Path> files = Files.walk(home)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                assertThat(Files.readString(file, ISO_8859_1)).as("%s", file).doesNotContain(MARK, issued);
            }
        }
        Map.of(first, ENVIRONMENT.get("FIRST_KEY"), second, ENVIRONMENT.get("SECOND_KEY"), forwarded, CALLERS_OWN)
                .forEach((provider, itsOwn) -> {
                    String received = provider.requests().stream()
                            .map(request -> request.path() + request.headers() + new String(request.bytes(), UTF_8))
                            .collect(Collectors.joining("\n"));
                    assertThat(received).contains(itsOwn);
                    assertThat(received.replace(itsOwn, "")).doesNotContain(MARK, issued);
                });
    }

    /** Runs the gateway for the length of the traffic, and returns all that it printed. */
    private String serve(String issued) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName(),
                        "serve",
                        "--port=0",
                        "--routing-log-file=" + home.resolve("routing.jsonl"))
                .redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().putAll(ENVIRONMENT);
        builder.environment().put("TURNOUT_HOME", home.toString());
        Process process = builder.start();
        try {
            BufferedReader output = process.inputReader();
            StringBuilder opening = new StringBuilder();
            String line = "";
            while (!line.startsWith("Listening on ")) {
                line = output.readLine();
                assertThat(line).as("after %s", opening).isNotNull();
                opening.append(line).append('\n');
            }
            var rest = CompletableFuture.supplyAsync(
                    () -> output.lines().collect(Collectors.joining("\n")), Thread.ofPlatform()::start);
            try (TestClient client = new TestClient(URI.create(line.substring("Listening on ".length())))) {
                call(client, issued);
                look(client);
            }
            process.toHandle().destroy();
            return opening + rest.join();
        } finally {
            process.destroyForcibly().onExit().join();
        }
    }

    private void call(TestClient client, String issued) {
        String team = ENVIRONMENT.get("TEAM_KEY");
        String[] twice = {"authorization", "Bearer " + team, "x-api-key", team, "x-session-id", "s"};
        String[] beside = {"x-turnout-key", issued, "authorization", "Bearer " + CALLERS_OWN, "x-api-key", team};
        for (String trouble : TROUBLES) {
            for (Format format : Formats.ALL) {
                boolean stream = trouble.equals("event") || format.equals(Format.OPENAI_CHAT);
                keep(client.post(TestClient.path(format), TestClient.body(format, "first", stream, trouble), twice));
            }
            var chat = TestClient.body(Format.OPENAI_CHAT, "own", trouble.equals("event"), trouble);
            keep(client.post("/v1/chat/completions", chat, beside));
            keep(client.post("/v1/chat/completions", chat, twice));
            chat.put("model", "auto");
            keep(client.post("/v1/chat/completions", chat, beside));
            keep(client.post(
                    "/v1/decision",
                    Json.object().put("input_format", "openai_chat").set("request", chat),
                    twice));
        }
        for (String path : List.of("/v1/responses/compact", "/v1/responses/input_tokens")) {
            keep(client.post(path, TestClient.body(Format.OPENAI_RESPONSES, "first", false, "400"), beside));
        }
        long before = forwarded.requestCount();
        // The raw proxy's answer is not searched: it is relayed untouched, to the caller whose token it quotes.
        client.post(Team.PROXIED, TestClient.body(Format.OPENAI_RESPONSES, "own", false, "none"), beside);
        assertThat(forwarded.requestCount()).isGreaterThan(before);
        keep(client.get("/v1/models", "x-api-key", "planted-wrong-key"));
    }

    private void look(TestClient client) {
        String[] admin = {"x-api-key", ENVIRONMENT.get("ADMIN_KEY")};
        keep(client.send(
                "PATCH", "/api/billing/keep-going-on-credits", "{\"enabled\": true, \"provider\": \"first\"}", admin));
        for (String path : List.of(
                "/v1/models",
                "/v1/stats",
                "/metrics",
                "/api/oauth/account",
                "/v1/routing/session-stats?session_id=s")) {
            TestClient.Response response = client.get(path, admin);
            assertThat(response.status()).as(path).isEqualTo(200);
            keep(response);
        }
    }

    private void keep(TestClient.Response response) {
        answers.add(response.headers().map() + response.body());
    }

    private static FakeReply quoteTheKey(ReceivedRequest request) {
        String quote = "refused " + credentials(request);
        String trouble = request.userTexts().getFirst();
        FakeReply reply = switch (trouble) {
            case "none" -> FakeReply.text("fine");
            case "event" -> FakeReply.text("one two").errorAfter(1, FakeError.of(500, quote));
            case "garbage" -> FakeReply.raw(200, "application/json", credentials(request));
            default -> FakeReply.error(Integer.parseInt(trouble), quote);
        };
        return reply.header("x-request-id", credentials(request));
    }

    private static String credentials(ReceivedRequest request) {
        return request.headers()
                .getOrDefault("authorization", request.headers().getOrDefault("x-api-key", "nothing"))
                .replace("Bearer ", "");
    }
}
