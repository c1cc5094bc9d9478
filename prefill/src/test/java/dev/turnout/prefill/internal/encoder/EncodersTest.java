package dev.turnout.prefill.internal.encoder;

import static dev.turnout.prefill.internal.encoder.Models.LOCAL;
import static dev.turnout.prefill.internal.encoder.Models.firstLayer;
import static dev.turnout.prefill.internal.encoder.Models.folder;
import static dev.turnout.prefill.internal.encoder.Models.reading;
import static dev.turnout.prefill.internal.encoder.Models.source;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.routing.ConfigException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EncodersTest {
    private static Encoder usual(Path folder) {
        return LOCAL.choose(source(folder), Encoders.Reading.USUAL);
    }

    @Test
    void aModelIsReadAsSuitsItsKind() {
        EncodingSpec.Onnx sentence =
                (EncodingSpec.Onnx) usual(folder("tiny-bert")).recipe();
        EncodingSpec.Onnx chat = (EncodingSpec.Onnx) usual(folder("tiny-llama")).recipe();

        assertThat(sentence.pooling()).isEqualTo(EncodingSpec.Pooling.MEAN);
        assertThat(sentence.template()).isEqualTo("{prompt}");
        assertThat(sentence.maxLength()).isEqualTo(128);
        assertThat(sentence.layers()).containsExactly(1, 2);
        assertThat(chat.pooling()).isEqualTo(EncodingSpec.Pooling.LAST);
        assertThat(chat.template()).isEqualTo("<|im_start|>user\n{prompt}<|im_end|>\n<|im_start|>assistant\n");
    }

    @Test
    void aLongPromptLosesItsEndButNotTheTemplates() throws IOException {
        // The tokenizer reads bytes, and the template takes 19 tokens.
        Encoder encoder = LOCAL.choose(source(folder("tiny-llama")), reading(List.of(2), 29));

        assertThat(firstLayer(encoder, "0123456789" + "x".repeat(1_000_000)))
                .isEqualTo(firstLayer(encoder, "0123456789"))
                .isNotEqualTo(firstLayer(encoder, "012345678"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"tiny-bert", "tiny-llama"})
    void anyTextIsReadWhateverItsNeighbours(String name) throws IOException {
        Encoder encoder = usual(folder(name));

        List<Activations> all = encoder.encode(List.of("a\0b", "\u200b", "half \ud83d", "🙂".repeat(5000), "hello"));

        assertThat(all).extracting(Activations::width).containsExactly(16, 16, 16, 16, 16);
        assertThat(all.getLast().layers().getFirst()).isEqualTo(firstLayer(encoder, "hello"));
    }

    @Test
    void theSameEncoderOpensFromAnotherPlace(@TempDir Path elsewhere) throws IOException {
        Encoder original = usual(folder("tiny-bert"));

        Encoder moved = LOCAL.reopen(original.recipe(), source(Models.copy("tiny-bert", elsewhere)), 4096);

        assertThat(firstLayer(moved, "word ".repeat(99))).isEqualTo(firstLayer(original, "word ".repeat(99)));
    }

    @Test
    void anotherEncoderIsRefusedNamingBoth() {
        EncodingSpec trained = usual(folder("tiny-bert")).recipe();

        assertThatThrownBy(() -> LOCAL.reopen(trained, source(folder("tiny-gpt2")), 128))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("tiny-bert (sha256 ", "tiny-gpt2 (sha256 ", "turnout train");
        assertThatThrownBy(() -> LOCAL.reopen(new EncodingSpec.Endpoint("small", 128), source("large"), 128))
                .hasMessageContainingAll("small (an embeddings endpoint)", "not with large");
    }

    @ParameterizedTest
    @CsvSource({
        "model.onnx, version 1 of a pointer, git lfs pull",
        "model.onnx, , optimum-cli export onnx",
        "tokenizer.json, , has no tokenizer.json",
        "tokenizer.json, {}, cannot load the encoder",
        "config.json, {, is not JSON",
        "config.json, {}, num_hidden_layers",
        "chat_template.jinja, {{ messages }}, --template"
    })
    void aBrokenFolderSaysWhatIsWrong(String file, String content, String advice, @TempDir Path copy)
            throws IOException {
        Files.deleteIfExists(Models.copy("tiny-bert", copy).resolve(file));
        if (content != null) {
            Files.writeString(copy.resolve(file), content);
        }

        assertThatThrownBy(() -> usual(copy))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(advice);
    }

    @Test
    void aFolderSavedOnWindowsIsTheSameEncoder(@TempDir Path copy) throws IOException {
        Encoder original = usual(folder("tiny-bert"));
        Models.copy("tiny-bert", copy);
        for (Path file : List.of(copy.resolve("config.json"), copy.resolve("tokenizer.json"))) {
            Files.writeString(file, "\ufeff" + Files.readString(file).replace("\n", "\r\n"));
        }

        assertThat(firstLayer(LOCAL.reopen(original.recipe(), source(copy), 128), "hello"))
                .isEqualTo(firstLayer(original, "hello"));
    }

    @Test
    void aLayerThatIsNotThereIsRefused() {
        assertThatThrownBy(() -> LOCAL.choose(source(folder("tiny-bert")), reading(List.of(4), 128)))
                .hasMessageContaining("layers 1 to 3");
    }
}
