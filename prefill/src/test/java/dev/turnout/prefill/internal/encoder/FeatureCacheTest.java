package dev.turnout.prefill.internal.encoder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FeatureCacheTest {
    private final List<String> encoded = new ArrayList<>();

    @TempDir
    Path folder;

    /** Each layer's vector is the prompt's length and the layer's number. */
    private List<Activations> encode(FeatureCache cache, List<Integer> layers, int maxLength, String... prompts) {
        Encoder encoder = new Encoder() {
            @Override
            public EncodingSpec recipe() {
                return new EncodingSpec.Onnx(
                        "m", null, "model.onnx", "0", layers, EncodingSpec.Pooling.MEAN, "{prompt}", maxLength);
            }

            @Override
            public List<Activations> encode(List<String> batch) throws IOException {
                if (batch.contains("fails")) {
                    throw new IOException("out of order");
                }
                encoded.addAll(batch);
                return batch.stream()
                        .map(prompt -> new Activations(layers.stream()
                                .map(layer -> new float[] {prompt.length(), layer})
                                .toList()))
                        .toList();
            }
        };
        return cache.encode(encoder, List.of(prompts), 2, ProgressListener.SILENT);
    }

    private List<Activations> encode(String... prompts) {
        return encode(FeatureCache.in(folder), List.of(1), 8, prompts);
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(Files::isRegularFile).toList();
        }
    }

    @Test
    void onlyWhatIsNewIsEncoded() {
        encode(FeatureCache.in(folder), List.of(1, 2), 8, "a", "bb", "a");

        List<Activations> again = encode(FeatureCache.in(folder), List.of(2), 8, "ccc", "bb", "a");

        assertThat(encoded).containsExactly("a", "bb", "ccc");
        assertThat(again)
                .extracting(one -> one.layers().getFirst())
                .containsExactly(new float[] {3, 2}, new float[] {2, 2}, new float[] {1, 2});
    }

    @Test
    void anotherReadingIsEncodedAgain() {
        encode("a");
        encode(FeatureCache.in(folder), List.of(1), 9, "a");

        assertThat(encoded).containsExactly("a", "a");
    }

    @Test
    void aFailedRunKeepsItsFinishedBatches() {
        assertThatThrownBy(() -> encode("a", "b", "fails")).hasMessageContainingAll("out of order", "kept");
        encode("a", "b", "c");

        assertThat(encoded).containsExactly("a", "b", "c");
    }

    @Test
    void aDamagedFileIsEncodedAgain() throws IOException {
        encode("abc");
        Files.write(files().getFirst(), new byte[7]);

        assertThat(encode("abc").getFirst().layers().getFirst()).containsExactly(3, 1);
    }

    @Test
    void itStaysWithinItsLimit() throws IOException {
        assertThat(encode(new FeatureCache(folder, 100), List.of(1), 8, "a", "b", "c", "d", "e", "f"))
                .hasSize(6);

        assertThat(files()).hasSize(1);
    }
}
