package dev.turnout.prefill.internal.encoder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Activations against those of Transformers on PyTorch, which src/test/python/reference.py printed. */
class ReferenceTest {
    private static final float TOLERANCE = 1e-4f;

    @ParameterizedTest
    @ValueSource(strings = {"tiny-bert", "tiny-llama", "tiny-gpt2"})
    void eachArchitectureMatches(String name) throws IOException {
        compare(Models.LOCAL, Models.folder(name).toString(), name);
    }

    @Test
    @Timeout(600)
    void theDefaultEncoderMatchesAsDownloaded() throws IOException {
        String cache = System.getenv("TURNOUT_TEST_ENCODERS");
        assumeTrue(cache != null, "set TURNOUT_TEST_ENCODERS to a folder for the download");

        compare(
                new Encoders(Path.of(cache), System.getenv(), ProgressListener.SILENT),
                Encoders.DEFAULT,
                "all-MiniLM-L6-v2");
    }

    private static void compare(Encoders encoders, String name, String reference) throws IOException {
        List<JsonNode> lines =
                Files.readAllLines(Models.RESOURCES.resolve("reference/" + reference + ".jsonl")).stream()
                        .map(Json.MAPPER::readTree)
                        .toList();
        JsonNode first = lines.getFirst();
        List<Integer> layers =
                first.get("layers").valueStream().map(JsonNode::intValue).toList();
        Encoder encoder = encoders.choose(
                Models.source(name),
                Models.reading(layers, first.get("max_length").intValue()));

        for (JsonNode line : lines) {
            String text = line.get("text").stringValue();
            Activations ours = encoder.encode(
                            List.of(text.repeat(line.get("times").intValue())))
                    .getFirst();
            int stride = line.get("stride").intValue();
            for (int layer = 0; layer < layers.size(); layer++) {
                float[] vector = ours.layers().get(layer);
                assertThat(IntStream.range(0, vector.length / stride)
                                .mapToDouble(i -> vector[i * stride])
                                .toArray())
                        .as("layer %d on %s", layers.get(layer), text)
                        .containsExactly(
                                Json.MAPPER.treeToValue(line.get("activations").get(layer), double[].class),
                                within((double) TOLERANCE));
            }
        }
    }
}
