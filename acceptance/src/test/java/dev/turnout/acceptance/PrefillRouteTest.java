package dev.turnout.acceptance;

import static dev.turnout.acceptance.PrefillCommandsTest.ENCODER;
import static dev.turnout.acceptance.PrefillCommandsTest.ERRANDS;
import static dev.turnout.acceptance.PrefillCommandsTest.KEPT;
import static dev.turnout.acceptance.PrefillCommandsTest.RESOURCES;
import static dev.turnout.acceptance.PrefillCommandsTest.run;
import static dev.turnout.wire.Format.OPENAI_CHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.gateway.TestClient;
import dev.turnout.gateway.TestGateway;
import dev.turnout.routing.Decision;
import dev.turnout.routing.Receipt;
import dev.turnout.testkit.FakeReply;
import dev.turnout.wire.Format;
import dev.turnout.wire.Formats;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class PrefillRouteTest {
    private static final String EASY = "Say thanks for the gift.";
    private static final String HARD = "Prove that the sum is correct.";
    private static final String LOCAL = "checkpoint = '%s'\nencoder = '%s'\n".formatted(KEPT, ENCODER);
    private static final String BOTH = "targets = ['strong', 'weak']\n";

    @TempDir
    static Path trained;

    @TempDir
    Path folder;

    @BeforeAll
    static void trainOnAnEndpoint() throws IOException {
        try (FakeEmbeddings endpoint = new FakeEmbeddings()) {
            assertThat(run(
                                    trained,
                                    "train",
                                    ERRANDS,
                                    "--out",
                                    trained,
                                    "--encoder",
                                    "small",
                                    "--encoder-url",
                                    endpoint.url())
                            .exit())
                    .isZero();
        }
    }

    private static String routes(String keys) {
        return TestGateway.routes(OPENAI_CHAT, "max_retries = 0", "")
                + "[routes.learned]\nid = 'learned'\ntype = 'prefill_router'\n" + keys;
    }

    private static String remote(FakeEmbeddings endpoint) {
        return BOTH + "checkpoint = '%s'\nencoder_url = '%s'\ntolerance = 0.3\n".formatted(trained, endpoint.url());
    }

    private TestGateway start(String keys) {
        TestGateway gateway = TestGateway.start(folder, routes(keys));
        gateway.provider.otherwise(request -> FakeReply.text("done"));
        return gateway;
    }

    private static Receipt say(TestGateway gateway, Format format, String... texts) {
        return gateway.client
                .post(TestClient.path(format), TestClient.body(format, "learned", false, texts))
                .receipt();
    }

    private Command command(String routes, String... arguments) throws IOException {
        Files.writeString(folder.resolve("routes.toml"), routes.replace("BASE_URL", "http://127.0.0.1:1/v1"));
        return Command.run(folder, Map.of("PROVIDER_KEY", TestGateway.PROVIDER_KEY), arguments);
    }

    @Test
    void theCheapestGoodEnoughTargetAnswersWithTheChancesOnItsReceipt() {
        try (TestGateway gateway = start(BOTH + LOCAL + "tolerance = 0.3")) {
            for (Format format : Formats.ALL) {
                Receipt easy = say(gateway, format, EASY);
                Receipt hard = say(gateway, format, EASY, "done", HARD);

                assertThat(easy.label()).isEqualTo("weak");
                assertThat(hard.label()).isEqualTo("strong");
                assertThat(hard.calls()).hasSize(1);
                Decision decision = hard.decisions().getFirst();
                assertThat(decision.source()).isEqualTo("prefill");
                assertThat(decision.scores().get("strong")).isBetween(0.7, 1.0);
                assertThat(decision.scores().get("weak")).isBetween(0.0, 0.3);
            }
        }
    }

    @Test
    void priceCountsOnlyWithATolerance() {
        try (TestGateway gateway = start(BOTH + LOCAL)) {
            assertThat(say(gateway, OPENAI_CHAT, HARD).label()).isEqualTo("strong");
            gateway.reload(routes(BOTH + LOCAL + "tolerance = 1"));

            Receipt receipt = say(gateway, OPENAI_CHAT, HARD);

            assertThat(receipt.label()).isEqualTo("weak");
            assertThat(receipt.decisions().getFirst().reasoning())
                    .startsWith("the cheapest within 1.0 of the likeliest");
        }
    }

    @Test
    void aTargetThatIsDownFallsBackToTheOther() {
        try (TestGateway gateway = start(BOTH + LOCAL)) {
            gateway.provider.enqueue("strong-model", FakeReply.error(503, "down"));

            Receipt receipt = say(gateway, OPENAI_CHAT, HARD);

            assertThat(receipt.label()).isEqualTo("weak");
            assertThat(receipt.fallbackActivated()).isTrue();
        }
    }

    @Test
    void aChoiceLastsThroughToolCallsWithoutASessionHeader() throws IOException {
        try (FakeEmbeddings endpoint = new FakeEmbeddings();
                TestGateway gateway = start(remote(endpoint))) {
            gateway.provider.enqueue("weak-model", FakeReply.call("read", "{}"));
            ObjectNode body = TestClient.body(OPENAI_CHAT, "learned", false);
            var parts =
                    body.withArray("messages").addObject().put("role", "user").putArray("content");
            parts.addObject().put("type", "text").put("text", "<system-reminder>Be kind.</system-reminder>");
            parts.addObject().put("type", "text").put("text", EASY);
            var call = gateway.client.post("/v1/chat/completions", body).json().at("/choices/0/message");
            body.withArray("messages")
                    .add(call)
                    .add(Json.object()
                            .put("role", "tool")
                            .put("tool_call_id", call.at("/tool_calls/0/id").stringValue())
                            .put("content", HARD));

            Receipt next = gateway.client.post("/v1/chat/completions", body).receipt();

            assertThat(next.label()).isEqualTo("weak");
            assertThat(next.decisions().getFirst().source()).isEqualTo("retained");
            assertThat(next.decisions().getFirst().scores()).containsOnlyKeys("strong", "weak");
            assertThat(endpoint.prompts).containsExactly(EASY);
            assertThat(say(gateway, OPENAI_CHAT, " ").decisions().getFirst())
                    .extracting(Decision::selectedModel, Decision::source)
                    .containsExactly("strong", "skipped");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "REFUSES, 60000, answered 401",
        "GARBLES, 60000, not a list of embeddings",
        "WIDENS, 60000, vectors of 4 numbers",
        "STALLS, 50, no answer within 50 ms"
    })
    void aFailedEncoderServesTheFirstTargetAndSaysSo(FakeEmbeddings.Fault fault, int timeout, String cause)
            throws IOException {
        try (FakeEmbeddings endpoint = new FakeEmbeddings();
                TestGateway gateway = start(remote(endpoint) + "encoder_timeout_ms = " + timeout)) {
            // Predictions are remembered by address, and a port may come up twice.
            String prompt = EASY + fault;
            endpoint.fault = fault;

            Receipt receipt = say(gateway, OPENAI_CHAT, prompt);

            assertThat(receipt.label()).isEqualTo("strong");
            assertThat(receipt.decisions().getFirst().source()).isEqualTo("fail_open");
            assertThat(receipt.decisions().getFirst().reasoning())
                    .contains("the encoder failed", cause)
                    .doesNotContain(EASY);
            endpoint.fault = FakeEmbeddings.Fault.NONE;
            gateway.reload(routes(remote(endpoint)));
            assertThat(say(gateway, OPENAI_CHAT, prompt).label()).isEqualTo("weak");
        }
    }

    @Test
    void replaySweepsTheTolerance() throws IOException {
        Command replay = command(
                routes(BOTH + LOCAL),
                "replay",
                ERRANDS.toString(),
                "--weak",
                "weak-model",
                "--strong",
                "strong-model",
                "--route",
                "learned",
                "--sweep",
                "tolerance=0,0.3,1",
                "--json");

        assertThat(replay.exit()).as(replay.err()).isZero();
        assertThat(Json.MAPPER.readTree(replay.out()).at("/sweep/points"))
                .extracting(point -> point.get("strong_share").doubleValue())
                .containsExactly(1.0, 0.5, 0.0);
    }

    @Test
    void switchyardsKeysLoadAndTheCardsWarningsAreRepeated() throws IOException {
        Command check = command(
                routes(BOTH + LOCAL + "device = 'cuda:0'\ncache_dir = 'hub'\nmax_length = 2048\nbatch_size = 32"),
                "serve",
                "--dry-run");

        assertThat(check.exit()).isZero();
        assertThat(check.err()).contains("runs on the CPU", "its model card says: Too few data");
    }

    @Test
    void targetsAreTiedToTheCheckpointsModelsByName() throws IOException {
        String targets = LOCAL + "targets = ['judge', 'weak']\n";

        assertThat(command(routes(targets), "serve", "--dry-run").err())
                .contains(
                        "predicts weak-model, strong-model",
                        "judge (judge-model), weak (weak-model)",
                        "checkpoint_models");
        try (TestGateway gateway = start(targets + "checkpoint_models = ['strong-model', 'weak-model']")) {
            assertThat(say(gateway, OPENAI_CHAT, HARD).label()).isEqualTo("judge");
        }
    }

    @Test
    void aWrongEncoderOrSwitchyardsCheckpointIsALoadError() throws IOException {
        Files.writeString(folder.resolve("router.pt"), "PK");
        String other = "checkpoint = '%s'\nencoder = '%s'".formatted(KEPT, RESOURCES.resolve("encoders/tiny-gpt2"));

        assertThat(command(routes(BOTH + other), "serve", "--dry-run").err())
                .contains("routes.learned.encoder", "tiny-bert (sha256", "tiny-gpt2 (sha256");
        assertThat(command(routes(BOTH + "checkpoint = 'router.pt'"), "serve", "--dry-run")
                        .err())
                .contains("routes.learned.checkpoint", "Switchyard", "turnout train");
    }
}
