package dev.turnout.bench.ledger;

import dev.turnout.bench.gateway.Server;
import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.ReceivedRequest;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Replicas on one store, and a fake provider that keeps a bill of its own. */
final class Deployment implements AutoCloseable {
    /** The secret of the key "team", which has the allowance. */
    static final String TEAM = "team-secret-0123456789";

    /** The secret of a key without one, which uses the model "other". */
    static final String UNLIMITED = "open-secret-0123456789";

    private static final int JUDGE_LIMIT = 400;

    /** The size of a conversation's opening, in bytes, and the output limit of each turn. */
    record Turns(int opening, int outputLimit) {
        static final Turns SMALL = new Turns(0, 400);
        static final Turns LARGE = new Turns(200_000, 32_000);
    }

    /** What a token of input adds to the team's bill, in millionths of a dollar. Output costs four times that. */
    private static final Map<String, Integer> RATES = Map.of("weak", 1, "strong", 3, "judge", 1);

    /** How the provider behaves: its longest wait before an answer, and how often its judge finds trouble; and what it is sent. */
    record Conduct(Duration longestWait, double trouble, Turns turns) {}

    private final Store store;
    private final Conduct conduct;
    private final String routes;
    private final FakeProvider provider = FakeProvider.builder().recording(0).start();
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final List<Server> started = new CopyOnWriteArrayList<>();
    private final AtomicLong billedMicros = new AtomicLong();
    private final Random random = new Random(1);

    Deployment(Store store, BigDecimal allowance, Conduct conduct) {
        this.store = store;
        this.conduct = conduct;
        provider.otherwise(this::answer);
        routes = routes(provider.baseUrl(), allowance);
    }

    Server start() throws IOException, InterruptedException {
        // A killed process leaves its temporary files behind, so they go into its home.
        String options = "-Xmx512m -Djava.io.tmpdir=.";
        Server replica = Server.turnout(
                routes,
                Map.of(
                        "TEAM",
                        TEAM,
                        "UNLIMITED",
                        UNLIMITED,
                        "TURNOUT_STORE",
                        store.location(),
                        "TURNOUT_JAVA_OPTS",
                        options));
        started.add(replica);
        return replica;
    }

    /** What the provider charges the team: every call in full, from the moment it arrives. */
    BigDecimal billed() {
        return BigDecimal.valueOf(billedMicros.get(), 6);
    }

    /** Sends a conversation's turn of this number, counted from 0. */
    HttpResponse<String> turn(Server replica, String secret, String route, String session, int number, boolean stream)
            throws IOException, InterruptedException {
        ObjectNode body = Json.object()
                .put("model", route)
                .put("max_tokens", conduct.turns().outputLimit())
                .put("stream", stream);
        ArrayNode messages = body.putArray("messages");
        for (int i = 0; i <= 2 * number; i++) {
            messages.addObject()
                    .put("role", i % 2 == 0 ? "user" : "assistant")
                    .put(
                            "content",
                            (i == 0 ? session + "x".repeat(conduct.turns().opening()) : "") + "step " + i);
        }
        HttpRequest request = HttpRequest.newBuilder(
                        URI.create("http://127.0.0.1:" + replica.port + "/v1/chat/completions"))
                .header("authorization", "Bearer " + secret)
                .header("content-type", "application/json")
                .header("x-session-id", session)
                .POST(HttpRequest.BodyPublishers.ofString(body.toString()))
                .build();
        return http.send(request, HttpResponse.BodyHandlers.ofString());
    }

    private static String routes(String baseUrl, BigDecimal allowance) {
        return """
            schema_version = 1
            [llm_clients.fake]
            format = "openai_chat"
            base_url = "%s"

            [targets]
            weak = { id = "weak", llm_client = "fake", price = { input = 1, output = 4 } }
            strong = { id = "strong", llm_client = "fake", price = { input = 3, output = 12 } }
            judge = { id = "judge", llm_client = "fake", price = { input = 1, output = 4 }, max_output_tokens = 400 }
            other = { id = "other", llm_client = "fake", price = { input = 1, output = 4 } }

            [routes]
            direct = { id = "direct", type = "passthrough", target = "weak" }
            other = { id = "other", type = "passthrough", target = "other" }
            auto = { id = "auto", type = "llm_classifier", weak_target = "weak", strong_target = "strong", \
            classifier_target = "judge", escalation = {} }

            [keys]
            team = { secret_env = "TEAM", allowances = [{ window = "month", usd = %s }] }
            open = { secret_env = "UNLIMITED" }
            """.formatted(baseUrl, allowance);
    }

    /** Small turns get the worst that is honest: a token for each byte, and often the whole output limit. Large ones get four bytes a token, and now and then the whole limit. */
    private FakeReply answer(ReceivedRequest request) {
        boolean large = conduct.turns().equals(Turns.LARGE);
        int input = request.bytes().length / (large ? 4 : 1);
        int limit = request.json().path("max_tokens").asInt(JUDGE_LIMIT);
        int output = large && random.nextInt(20) == 0 ? limit : Math.min(limit, 1 + random.nextInt(800));
        billedMicros.addAndGet(RATES.getOrDefault(request.model(), 0) * (input + 4L * output));
        String text = request.model().equals("judge")
                ? "{\"escalate\": %s, \"reason\": \"a test\"}".formatted(random.nextDouble() < conduct.trouble())
                : "that is done";
        return FakeReply.text(text)
                .usage(input, output)
                .delay(Duration.ofMillis(random.nextLong(conduct.longestWait().toMillis() + 1)));
    }

    @Override
    public void close() throws IOException {
        for (Server replica : started) {
            replica.kill();
            replica.close();
        }
        http.shutdownNow();
        provider.close();
    }
}
