package dev.turnout.acceptance;

import static dev.turnout.wire.Format.OPENAI_CHAT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.gateway.TestClient;
import dev.turnout.gateway.TestGateway;
import dev.turnout.routing.Receipt;
import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import dev.turnout.wire.Format;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

/** One gateway with a 256 MB heap, which ends at once if that runs out. */
class OverloadTest {
    private static final int MEGABYTE = 1_000_000;

    @TempDir
    static Path home;

    static FakeProvider provider;
    static ServeProcess server;
    static URI origin;
    static TestClient client;

    @BeforeAll
    static void serve() throws IOException {
        provider = FakeProvider.builder().recording(0).start();
        FakeReply stream = FakeReply.repeat("word ".repeat(10_000), Integer.MAX_VALUE);
        FakeReply body = FakeReply.raw(200, "application/json", "{\"id\":\"" + "a".repeat(40 * MEGABYTE));
        provider.always("weak-model", TestGateway.FINE)
                .script("strong-model", request -> request.streamed() ? stream : body);
        Files.writeString(
                home.resolve("routes.toml"),
                TestGateway.routes(OPENAI_CHAT, "max_retries = 0\nfailure_cooldown_ms = 0", "")
                        .replace("BASE_URL", provider.baseUrl()));
        server = new ServeProcess(home, List.of("-Xmx256m", "-XX:+UseSerialGC", "-XX:+ExitOnOutOfMemoryError"));
        origin = server.origin();
        client = new TestClient(origin);
    }

    @AfterAll
    static void stop() {
        client.close();
        server.close();
        provider.close();
    }

    @AfterEach
    void stillAnswers() {
        assertThat(client.ask(OPENAI_CHAT, "direct", false).status()).isEqualTo(200);
    }

    @ParameterizedTest
    @CsvSource({"5, 20, OPENAI_CHAT", "5, 20, ANTHROPIC_MESSAGES", "80, 2, OPENAI_RESPONSES"})
    void largeRequestsAreAnsweredOrRefused(int count, int megabytes, Format format) throws Exception {
        byte[] body = TestClient.body(format, "direct", false, "é€ " + "x".repeat(megabytes * MEGABYTE))
                .toString()
                .getBytes(UTF_8);

        List<TestClient.Response> responses = atOnce(count, () -> post(TestClient.path(format), body, false));

        assertThat(responses).anyMatch(response -> response.status() == 200).allMatch(OverloadTest::answeredOrRefused);
    }

    @Test
    void soAreBodiesOfUnknownLength() throws Exception {
        byte[] body = TestClient.body(OPENAI_CHAT, "direct", false, "x".repeat(15 * MEGABYTE))
                .toString()
                .getBytes(UTF_8);

        List<TestClient.Response> responses = atOnce(6, () -> post("/v1/chat/completions", body, true));

        assertThat(responses).anyMatch(response -> response.status() == 200).allMatch(OverloadTest::answeredOrRefused);
    }

    @Test
    void soAreShortRequestsThatContinueALongHistory() throws Exception {
        String first = client.post(
                        "/v1/responses",
                        TestClient.body(Format.OPENAI_RESPONSES, "direct", false, "x".repeat(8 * MEGABYTE)))
                .json()
                .path("id")
                .asString();
        ObjectNode next = TestClient.body(Format.OPENAI_RESPONSES, "direct", false, "more")
                .put("previous_response_id", first)
                .put("store", false);

        List<TestClient.Response> responses = atOnce(16, () -> client.post("/v1/responses", next));

        assertThat(responses).anyMatch(response -> response.status() == 200).allMatch(OverloadTest::answeredOrRefused);
    }

    @Test
    void aRequestThatCouldNeverFitIsToldSo() {
        String body = "{\"model\": \"direct\", \"messages\": [" + "{},".repeat(MEGABYTE) + "{}]}";

        TestClient.Response response = client.post("/v1/chat/completions", body);

        assertThat(response.status()).isEqualTo(413);
        assertThat(response.body()).contains("raise -Xmx");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void repliesThatNeverEndAreCutOff(boolean stream) throws Exception {
        List<TestClient.Response> responses =
                atOnce(8, () -> client.ask(OPENAI_CHAT, "auto", stream, "x-turnout-target", "strong"));

        assertThat(responses).allSatisfy(response -> {
            assertThat(response.receipt().outcome()).isEqualTo(Receipt.Result.FAILED);
            assertThat(response.receipt().costUsd()).isNull();
        });
    }

    private static boolean answeredOrRefused(TestClient.Response response) {
        return response.status() == 200 || (response.status() == 503 && response.header("retry-after") != null);
    }

    private static TestClient.Response post(String path, byte[] body, boolean chunked) {
        HttpRequest.BodyPublisher bytes =
                HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body));
        return client.send(
                "POST", path, chunked ? bytes : HttpRequest.BodyPublishers.fromPublisher(bytes, body.length));
    }

    private static <T> List<T> atOnce(int count, Callable<T> request) throws Exception {
        List<T> results = new ArrayList<>();
        try (ExecutorService callers = Executors.newVirtualThreadPerTaskExecutor()) {
            for (Future<T> result : callers.invokeAll(Collections.nCopies(count, request))) {
                results.add(result.get());
            }
        }
        return results;
    }
}
