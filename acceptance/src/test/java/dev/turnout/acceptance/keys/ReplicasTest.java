package dev.turnout.acceptance.keys;

import static dev.turnout.acceptance.keys.Team.turn;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.gateway.TestClient;
import dev.turnout.gateway.TestGateway;
import dev.turnout.ledger.internal.TestStore;
import dev.turnout.routing.Receipt;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.Gate;
import dev.turnout.wire.Format;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Two gateways that share nothing but their store. */
@ParameterizedClass
@EnumSource(TestStore.class)
class ReplicasTest {
    @Parameter
    TestStore store;

    private final List<AutoCloseable> opened = new ArrayList<>();
    private String routes;
    private TestGateway one;
    private TestGateway two;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        TestStore.Place place = store.create(folder);
        opened.add(place);
        routes = "store = '" + place.location() + "'\nretention_days = 30\n"
                + Team.routes("allowances = [{ window = \"month\", usd = 9.5 }]");
        one = Team.start(Files.createDirectory(folder.resolve("one")), routes);
        opened.add(one);
        two = Team.start(Files.createDirectory(folder.resolve("two")), routes);
        opened.add(two);
    }

    @AfterEach
    void stop() throws Exception {
        for (AutoCloseable each : opened.reversed()) {
            each.close();
        }
    }

    @Test
    void aConversationWithoutAHeaderEscalatesOnTheSameTurnWhenItAlternates() {
        List<String> alone = labels("first", one, one, one);

        assertThat(alone).containsExactly("weak", "strong", "strong");
        assertThat(labels("second", one, two, one)).isEqualTo(alone);
    }

    @Test
    void aTurnWaitsForAVerdictThatIsPendingOnAnotherReplica() {
        Gate verdict = new Gate();
        one.provider.enqueue(
                "judge-model",
                FakeReply.text("{\"escalate\": true, \"reason\": \"stuck\"}").stall(verdict));
        turn(one, "auto", "s", 0);
        verdict.awaitArrival();

        CompletableFuture<TestClient.Response> next = CompletableFuture.supplyAsync(() -> turn(two, "auto", "s", 1));
        two.provider.takeRequest("weak-model");
        verdict.open();

        assertThat(next.join().receipt().label()).isEqualTo("strong");
    }

    @Test
    void theyShareOneAllowanceAndTheirReceipts() {
        List<TestClient.Response> responses = new ArrayList<>();
        for (int i = 0; i < 12; i++) {
            responses.add(turn(i % 2 == 0 ? one : two, "big"));
        }

        assertThat(responses).filteredOn(response -> response.status() == 200).hasSize(9);
        assertThat(responses.getLast().status()).isEqualTo(402);
        one.ledger.receipts().flush();
        Receipt first = responses.getFirst().receipt();
        assertThat(Receipt.fromJson(two.client
                        .get("/v1/receipts/" + first.id(), Team.MEMBER)
                        .body()))
                .isEqualTo(first);
    }

    private void limit(String terms) {
        one.reload(routes + "\n" + terms);
        two.reload(routes + "\n" + terms);
    }

    @Test
    void theyShareRequestsPerMinute() {
        limit("requests_per_minute = 2");
        assertThat(turn(one, "free").status()).isEqualTo(200);
        assertThat(turn(two, "free").status()).isEqualTo(200);
        one.advance(Duration.ofSeconds(20));

        TestClient.Response third = turn(one, "free");
        assertThat(third.status()).isEqualTo(429);
        assertThat(Team.message(third)).contains("requests_per_minute of 2");
        assertThat(one.provider.requestCount()).isOne();
        int retryAfter = Integer.parseInt(third.header("retry-after"));
        assertThat(retryAfter).isBetween(1, 40);
        one.advance(Duration.ofSeconds(retryAfter));
        assertThat(turn(one, "free").status()).isEqualTo(200);
    }

    @Test
    void theyShareMaxConcurrent() {
        limit("max_concurrent = 1");
        Gate gate = new Gate();
        one.provider.enqueue("local-model", FakeReply.text("ok").stall(gate));
        CompletableFuture<TestClient.Response> first = CompletableFuture.supplyAsync(() -> turn(one, "free"));
        gate.awaitArrival();

        TestClient.Response second = turn(two, "free");
        gate.open();
        assertThat(second.status()).isEqualTo(429);
        assertThat(second.header("retry-after")).isEqualTo("1");
        assertThat(Team.message(second)).contains("max_concurrent of 1");
        assertThat(first.join().status()).isEqualTo(200);
        assertThat(turn(two, "free").status()).isEqualTo(200);
        assertThat(turn(one, "free").status()).isEqualTo(200);
    }

    @Test
    void receiptsAreDeletedOnceTheyAreAsOldAsTheRetention() {
        String old = "/v1/receipts/" + turn(one, "big").receipt().id();
        one.awaitIdle();
        one.ledger.receipts().flush();

        two.advance(Duration.ofDays(29));
        two.ledger.sweep();
        assertThat(one.client.get(old, Team.MEMBER).status()).isEqualTo(200);

        two.advance(Duration.ofDays(1));
        two.ledger.sweep();
        assertThat(one.client.get(old, Team.MEMBER).status()).isEqualTo(404);
    }

    private static List<String> labels(String opening, TestGateway... replicas) {
        List<String> texts = new ArrayList<>(List.of(opening));
        List<String> labels = new ArrayList<>();
        for (TestGateway replica : replicas) {
            var body = TestClient.body(Format.OPENAI_CHAT, "auto", false, texts.toArray(String[]::new));
            labels.add(replica.client
                    .post("/v1/chat/completions", body.put("max_tokens", 100), Team.MEMBER)
                    .receipt()
                    .label());
            texts.addAll(List.of("ok", "again"));
        }
        return labels;
    }
}
