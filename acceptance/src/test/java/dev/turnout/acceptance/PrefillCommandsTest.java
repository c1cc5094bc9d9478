package dev.turnout.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class PrefillCommandsTest {
    static final Path RESOURCES = Path.of(System.getProperty("turnout.root"), "prefill/src/test/resources");
    static final Path ERRANDS = RESOURCES.resolve("errands.jsonl");
    static final Path ENCODER = RESOURCES.resolve("encoders/tiny-bert");
    static final Path KEPT = RESOURCES.resolve("checkpoints/v1");

    @TempDir
    Path home;

    static Command run(Path home, Object... arguments) {
        return Command.run(
                home,
                Map.of("HF_HUB_OFFLINE", "1", "EMBEDDINGS_KEY", "sk-dummy"),
                Stream.of(arguments).map(String::valueOf).toArray(String[]::new));
    }

    private static List<JsonNode> lines(String text) {
        return text.lines().map(Json.MAPPER::readTree).toList();
    }

    /** Every later release must pass this with the checkpoint as it is. A new format gets a folder beside it. */
    @Test
    void aCheckpointOfVersion1PredictsAsItDid() throws IOException {
        List<JsonNode> expected = lines(Files.readString(KEPT.resolve("predictions.jsonl")));

        Command predict =
                run(home, "predict", KEPT.resolve("prompts.jsonl"), "--checkpoint", KEPT, "--encoder", ENCODER);

        assertThat(predict.err()).isEmpty();
        assertThat(lines(predict.out())).zipSatisfy(expected, (now, then) -> {
            assertThat(now.propertyNames()).containsExactly("id", "p");
            assertThat(now.get("id")).isEqualTo(then.get("id"));
            assertThat(now.get("p").propertyNames()).containsExactly("weak-model", "strong-model");
            then.get("p")
                    .forEachEntry((model, p) ->
                            assertThat(now.get("p").get(model).doubleValue()).isCloseTo(p.doubleValue(), within(1e-4)));
        });
    }

    @Test
    void aCausalModelTrainsFromItsCacheAndPredicts() throws IOException {
        Path out = home.resolve("router");
        Object[] train = {
            "train", ERRANDS, "--out", out, "--encoder", RESOURCES.resolve("encoders/tiny-llama"), "--layers", "1,3"
        };
        Path prompts = Files.writeString(home.resolve("prompts.jsonl"), """
                \ufeff{"id": "easy", "messages": [{"role": "user", "content": "Say thanks for the gift."}]}\r
                \r
                {"id": "hard", "messages": [{"role": "user", "content": "Prove that the sum is correct."}]}\r
                {"id": "mute", "messages": [{"role": "system", "content": "Be brief."}]}""");

        Command first = run(home, train);
        Command second = run(home, train);
        Command predict = run(home, "predict", prompts, "--checkpoint", out);

        assertThat(first.err())
                .contains("Encoding 60 prompts (0 are cached): 100%", "training: 100%", "warning: Too few data");
        assertThat(second.err()).contains("(60 are cached)");
        assertThat(second.out())
                .isEqualTo(first.out())
                .contains("layers [1, 3]")
                .startsWith(Files.readString(out.resolve("card.md")));
        List<JsonNode> lines = lines(predict.out());
        assertThat(lines.get(0).at("/p/weak-model").doubleValue()).isGreaterThan(0.7);
        assertThat(lines.get(1).at("/p/weak-model").doubleValue()).isLessThan(0.3);
        assertThat(lines.get(2)).hasToString("{\"id\":\"mute\",\"p\":null}");
        assertThat(predict.err()).contains("mute has no user text");
    }

    @Test
    void anEndpointsKeyGoesToItAloneAndAnotherEndpointIsAskedAgain() throws IOException {
        Path out = home.resolve("router");
        try (FakeEmbeddings one = new FakeEmbeddings();
                FakeEmbeddings other = new FakeEmbeddings()) {
            other.fault = FakeEmbeddings.Fault.REFUSES;
            List<Command> runs = Stream.of(one, other)
                    .map(endpoint -> run(
                            home,
                            "train",
                            ERRANDS,
                            "--out",
                            out,
                            "--encoder",
                            "small",
                            "--encoder-url",
                            endpoint.url(),
                            "--encoder-api-key-env",
                            "EMBEDDINGS_KEY"))
                    .toList();

            assertThat(runs).extracting(Command::exit).containsExactly(0, 1);
            assertThat(one.authorization).isEqualTo("Bearer sk-dummy");
            assertThat(runs.getLast().err()).contains("answered 401 (check its key)");
            assertThat(runs + Files.readString(out.resolve("checkpoint.json"))).doesNotContain("sk-dummy", "127.0.0.1");
        }
        assertThat(run(home, "predict", ERRANDS, "--checkpoint", out).err()).contains("--encoder-url");
    }

    private static String session(int id, String first, String second) {
        return """
                {"id": "s%1$d", "runs": [{"model": "split", "score": 1, "messages": [\
                {"role": "user", "content": "Errand %1$d"}, {"role": "assistant", "content": "So.", "model": "%2$s"},\
                {"role": "user", "content": "Go on"}, {"role": "assistant", "content": "Done.", "model": "%3$s"}]}]}""".formatted(id, first, second);
    }

    @Test
    void aLiveSessionCountsForTheModelThatWroteAllOfIt() throws IOException {
        Path recording = Files.write(
                home.resolve("live.jsonl"),
                IntStream.range(0, 25)
                        .mapToObj(i -> session(i, i < 15 ? "small" : "large", i < 12 ? "small" : "large"))
                        .toList());

        Command train = run(home, "train", recording, "--out", home.resolve("out"), "--encoder", ENCODER);

        assertThat(train.out())
                .contains("22 tasks, 2 models; 3 more left out", "No task has scores from two models")
                .containsPattern("`small` +. 12 ")
                .containsPattern("`large` +. 10 ");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --models     | weak-model,strong-modle | strong-model
            --models     | weak-model              | at least two models
            --max-length | 0                       | --max-length must be at least 8
            --batch-size | 0                       | --batch-size must be from 1
            --layers     | 0                       | layers 1 to 3
            --template   | Hello                   | {prompt}
            --weights    | other.onnx              | has no file other.onnx
            """)
    void aBadOptionIsExplained(String option, String value, String advice) {
        Command train = run(home, "train", ERRANDS, "--out", home.resolve("out"), "--encoder", ENCODER, option, value);

        assertThat(train.exit()).isEqualTo(1);
        assertThat(train.err()).hasLineCount(1).contains(advice);
    }

    @Test
    void aBadRecordingIsExplainedBeforeAnyEncoderIsSought() throws IOException {
        List<String> errands = Files.readAllLines(ERRANDS);
        Path few = Files.write(home.resolve("few.jsonl"), errands.subList(0, 9));
        Path cut = Files.write(home.resolve("cut.jsonl"), List.of(errands.getFirst(), "{\"id\":"));

        assertThat(run(home, "train", few, "--out", home.resolve("out")).err())
                .hasLineCount(1)
                .contains("9 different prompts");
        assertThat(run(home, "train", cut, "--out", home.resolve("out")).err())
                .hasLineCount(1)
                .contains("cut.jsonl, line 2");
    }
}
