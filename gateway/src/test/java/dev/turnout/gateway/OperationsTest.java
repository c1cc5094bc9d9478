package dev.turnout.gateway;

import static dev.turnout.wire.Format.ANTHROPIC_MESSAGES;
import static dev.turnout.wire.Format.OPENAI_CHAT;
import static dev.turnout.wire.Format.OPENAI_RESPONSES;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.sun.net.httpserver.HttpServer;
import dev.turnout.gateway.internal.ServerOptions;
import dev.turnout.gateway.internal.turn.ClientTimeouts;
import dev.turnout.routing.Receipt;
import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.Gate;
import dev.turnout.wire.Format;
import dev.turnout.wire.internal.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class OperationsTest {
    @TempDir
    Path folder;

    @AutoClose
    TestGateway gateway;

    private void start(String routes) {
        gateway = TestGateway.start(folder, routes);
        gateway.provider.otherwise(request -> TestGateway.FINE);
    }

    @Test
    void onlyWhatIsMeantForTheOtherSideCrosses() {
        start(TestGateway.routes(ANTHROPIC_MESSAGES, "extra_headers = { X-Team = \"blue\" }", ""));
        gateway.provider.enqueue(
                "weak-model", TestGateway.FINE.header("x-ratelimit-left", "5").header("set-cookie", "a=b"));

        TestClient.Response response = gateway.client.ask(
                ANTHROPIC_MESSAGES,
                "direct",
                true,
                "x-api-key",
                "mine",
                "authorization",
                "Bearer mine",
                "x-request-id",
                "r1",
                "anthropic-beta",
                "oauth-1,effort-2",
                "x-other",
                "1");

        assertThat(gateway.provider.takeRequest().headers())
                .containsAllEntriesOf(Map.of(
                        "x-api-key",
                        TestGateway.PROVIDER_KEY,
                        "x-request-id",
                        "r1",
                        "anthropic-beta",
                        "effort-2",
                        "x-team",
                        "blue"))
                .doesNotContainKeys("authorization", "x-other");
        assertThat(response.header("x-ratelimit-left")).isEqualTo("5");
        assertThat(response.header("set-cookie")).isNull();
    }

    @Test
    void forwardAuthSendsTheCallersKeyToItsOwnFamilyOnly() {
        start(TestGateway.routes(OPENAI_RESPONSES).replace("api_key_env = \"PROVIDER_KEY\"", "forward_auth = true"));
        gateway.provider.enqueue("weak-model", FakeReply.error(401, "bad key sk-callers-own"));

        TestClient.Response response = gateway.client.ask(
                OPENAI_CHAT,
                "direct",
                false,
                "authorization",
                "Bearer sk-callers-own",
                "chatgpt-account-id",
                "7",
                "x-api-key",
                "other",
                "x-turnout-key",
                "ours");

        assertThat(gateway.provider.takeRequest().headers())
                .containsAllEntriesOf(Map.of("authorization", "Bearer sk-callers-own", "chatgpt-account-id", "7"))
                .doesNotContainKeys("x-api-key", "x-turnout-key");
        assertThat(response.body()).contains("bad key [redacted]");
        assertThat(gateway.client
                        .ask(ANTHROPIC_MESSAGES, "direct", false, "x-api-key", "other")
                        .status())
                .isEqualTo(400);
    }

    @Test
    void otherPathsGoToTheFallbackClientWithoutOurKey() throws IOException {
        HttpServer echo = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        echo.createContext("/", exchange -> {
            String seen = exchange.getRequestMethod() + " " + exchange.getRequestURI() + " "
                    + exchange.getRequestHeaders().get("authorization") + " "
                    + new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            exchange.sendResponseHeaders(201, 0);
            exchange.getResponseBody().write(seen.getBytes(UTF_8));
            exchange.close();
        });
        echo.start();
        try {
            start("fallback_client = \"fake\"\n"
                    + TestGateway.routes(OPENAI_CHAT)
                            .replace(
                                    "BASE_URL",
                                    "http://127.0.0.1:" + echo.getAddress().getPort() + "/api/v1"));

            TestClient.Response response =
                    gateway.client.post("/v1/embeddings?a=%20b", "text", "authorization", "Bearer mine");

            assertThat(response.status()).isEqualTo(201);
            assertThat(response.body()).isEqualTo("POST /api/v1/embeddings?a=%20b [Bearer mine] text");
            Receipt receipt = gateway.ledger
                    .receipts()
                    .find(response.header("x-turnout-receipt-id"))
                    .orElseThrow();
            assertThat(receipt.outcome()).isEqualTo(Receipt.Result.ANSWERED);
            assertThat(receipt.costUsd()).isNull();
        } finally {
            echo.stop(0);
        }
    }

    @Test
    void callsGoThroughTheConfiguredProxy() throws IOException {
        try (ServerSocket proxy = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            start("proxy = \"http://me:hunter2@127.0.0.1:" + proxy.getLocalPort() + "\"\n"
                    + TestGateway.routes(OPENAI_CHAT, "max_retries = 0", "")
                            .replace("BASE_URL", "https://localhost:1/v1"));
            CompletableFuture<TestClient.Response> response =
                    CompletableFuture.supplyAsync(() -> gateway.client.ask(OPENAI_CHAT, "direct", false));
            try (Socket accepted = proxy.accept()) {
                List<String> head = new BufferedReader(new InputStreamReader(accepted.getInputStream(), UTF_8))
                        .lines()
                        .takeWhile(line -> !line.isEmpty())
                        .toList();

                assertThat(head.getFirst()).isEqualTo("CONNECT localhost:1 HTTP/1.1");
                assertThat(String.join("\n", head))
                        .contains("Basic bWU6aHVudGVyMg==")
                        .doesNotContain(TestGateway.PROVIDER_KEY);
            }
            assertThat(response.join().status()).isEqualTo(502);
            assertThat(response.join().body()).doesNotContain("hunter2");
        }
    }

    @Test
    void aProvidersCertificateMustBeTrusted() throws IOException {
        FakeProvider provider = FakeProvider.builder().tls().start().otherwise(request -> TestGateway.FINE);
        gateway = new TestGateway(
                folder,
                provider,
                TestGateway.routes(OPENAI_CHAT, "max_retries = 0", ""),
                Map.of(),
                ServerOptions.local(ClientTimeouts.DEFAULT));
        assertThat(gateway.client.ask(OPENAI_CHAT, "direct", false).status()).isEqualTo(502);

        Files.writeString(folder.resolve("ca.pem"), provider.certificatePem());
        gateway.reload(TestGateway.routes(OPENAI_CHAT, "ca_file = \"ca.pem\"", ""));

        assertThat(gateway.client.ask(OPENAI_CHAT, "direct", false).status()).isEqualTo(200);
    }

    @ParameterizedTest
    @CsvSource({"ANTHROPIC_MESSAGES, /v1/messages/count_tokens", "OPENAI_RESPONSES, /v1/responses/input_tokens"})
    void tokensAreCountedByAProviderThatCanAndElseEstimated(Format format, String path) {
        start(TestGateway.routes(format));
        ObjectNode body =
                TestClient.body(format, "auto", false, "word ".repeat(400)).remove(List.of("stream", "max_tokens"));

        TestClient.Response counted = gateway.client.post(path, body);
        assertThat(gateway.provider.takeRequest().path()).isEqualTo(path);
        assertThat(counted.json().has("estimated")).isFalse();
        assertThat(counted.json().path("input_tokens").asInt()).isBetween(400, 600);

        gateway.reload(TestGateway.routes(OPENAI_CHAT));
        TestClient.Response estimated = gateway.client.post(path, body);
        assertThat(estimated.json().path("estimated").asBoolean()).isTrue();
        assertThat(estimated.json().path("input_tokens").asInt()).isBetween(400, 600);
    }

    @Test
    void compactionIsPaidForAndSoHasAReceipt() {
        start(TestGateway.routes(OPENAI_RESPONSES));
        ObjectNode body = TestClient.body(OPENAI_RESPONSES, "direct", false, "a long story")
                .remove(List.of("stream"));

        TestClient.Response response = gateway.client.post("/v1/responses/compact", body);

        assertThat(response.json().path("output").findValuesAsString("type")).contains("compaction");
        assertThat(response.receipt().costUsd()).isPositive();
        assertThat(gateway.client.get("/metrics").body()).contains("turnout_known_cost_usd_total{");
        gateway.reload(TestGateway.routes(OPENAI_CHAT));
        assertThat(gateway.client
                        .post("/v1/responses/compact", body)
                        .error()
                        .path("code")
                        .asString())
                .isEqualTo("responses_auxiliary_unsupported");
    }

    @Test
    void aDecisionModelIsAskedInEitherApi() throws IOException {
        Map<String, String> answers = Map.of(
                "system_one",
                        "{\"answers\":{\"route\":{\"choice\":\"capable\",\"probabilities\":{\"capable\":0.9,\"efficient\":0.1}}}}",
                "openai_decisions",
                        "{\"answers\":[{\"name\":\"route\",\"choice\":\"capable\",\"probabilities\":[{\"value\":\"capable\",\"probability\":0.9}]}]}");
        start(TestGateway.routes(OPENAI_CHAT));
        for (String api : answers.keySet()) {
            List<JsonNode> asked = new CopyOnWriteArrayList<>();
            HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
            server.createContext("/ask", exchange -> {
                asked.add(Json.MAPPER.readTree(exchange.getRequestBody()));
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write(answers.get(api).getBytes(UTF_8));
                exchange.close();
            });
            server.start();
            try {
                gateway.reload(TestGateway.routes(OPENAI_CHAT)
                        + """
                        [decision_clients.d]
                        format = "%s"
                        endpoint = "http://127.0.0.1:%d/ask"
                        api_key_env = "PROVIDER_KEY"
                        timeout_ms = 30000
                        [decision_targets.picker]
                        id = "picker-model"
                        decision_client = "d"
                        [routes.decided]
                        id = "decided"
                        type = "llm_classifier"
                        weak_target = "weak"
                        strong_target = "strong"
                        classifier_target = "picker"
                        decision = {}
                        """.formatted(api, server.getAddress().getPort()));

                assertThat(gateway.client
                                .ask(OPENAI_CHAT, "decided", false)
                                .receipt()
                                .calls())
                        .extracting(Receipt.Attempt::label, Receipt.Attempt::error)
                        .containsExactly(tuple("picker", null), tuple("strong", null));
                assertThat(asked.getFirst()
                                .path(api.equals("system_one") ? "state" : "input")
                                .asString())
                        .contains("hello");
            } finally {
                server.stop(0);
            }
        }
    }

    @Test
    void modelsAreListedForEveryClient() {
        start(TestGateway.routes(OPENAI_CHAT, "", "context_window = 9000\nvision = true"));

        JsonNode list = gateway.client.get("/v1/models?limit=1000").json();

        assertThat(list.path("data").findValuesAsString("id")).containsExactly("auto", "direct");
        assertThat(list.path("models").toString()).isEqualTo("[]");
        assertThat(list.at("/data/0/context_length").asInt()).isEqualTo(9000);
        assertThat(list.at("/data/0/capabilities").toString()).contains("\"tool_calling\":null", "\"vision\":true");
    }

    @Test
    void aShutdownEndsWhatOutlastsTheDrainWithAnError() throws Exception {
        ServerOptions brief =
                new ServerOptions("127.0.0.1", 0, 100, null, false, Duration.ofMillis(1), ClientTimeouts.DEFAULT);
        try (TestGateway closing = new TestGateway(
                        folder, FakeProvider.start(), TestGateway.routes(OPENAI_CHAT), Map.of(), brief);
                RawClient raw = new RawClient(closing.origin)) {
            closing.provider.always("weak-model", FakeReply.text("one two").stallAfter(1, new Gate()));
            raw.post(OPENAI_CHAT, "direct", true).readUntil("one");

            closing.gateway.close();

            assertThat(raw.readUntil("\r\n0\r\n")).contains("shutting down").doesNotContain("[DONE]");
            assertThat(closing.takeReceipt().outcome()).isEqualTo(Receipt.Result.CANCELLED);
        }
    }

    @Test
    void expiredTextIsGoneFromTheStoresFiles() throws IOException {
        start(TestGateway.routes(OPENAI_CHAT));
        gateway.provider.always("weak-model", TestGateway.FINE);
        for (int length : List.of(1, 5_000)) {
            gateway.client.post(
                    "/v1/responses",
                    TestClient.body(Format.OPENAI_RESPONSES, "direct", false, "private words ".repeat(length)));
        }
        assertThat(storesFiles()).contains("private words");

        gateway.advance(Duration.ofHours(2));
        gateway.ledger.sweep();

        assertThat(storesFiles().contains("private words")).isFalse();
    }

    /** Through another process, since closing the file here would drop SQLite's locks on it. */
    private String storesFiles() throws IOException {
        Process cat = new ProcessBuilder("sh", "-c", "cat turnout.db*")
                .directory(folder.toFile())
                .start();
        return new String(cat.getInputStream().readAllBytes(), ISO_8859_1);
    }
}
