package dev.turnout.prefill.internal.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.routing.ConfigException;
import dev.turnout.wire.internal.Digest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckpointTest {
    private static final Path KEPT =
            Path.of(System.getProperty("turnout.root"), "prefill/src/test/resources/checkpoints/v1");
    private static final Checkpoint ORIGINAL = Checkpoint.load(KEPT);

    @TempDir
    Path folder;

    private Path manifest;
    private Path weights;

    @BeforeEach
    void save() {
        ORIGINAL.save(folder, "card");
        manifest = folder.resolve("checkpoint.json");
        weights = folder.resolve("weights.safetensors");
    }

    @Test
    void whatIsSavedLoadsTheSameEvenAfterAWindowsEditor() throws IOException {
        Files.writeString(manifest, "\ufeff" + Files.readString(manifest).replace("\n", "\r\n"));

        for (Path path : List.of(folder, manifest, weights)) {
            Checkpoint loaded = Checkpoint.load(path);
            assertThat(loaded.fingerprint()).isEqualTo(ORIGINAL.fingerprint());
            assertThat(loaded.models()).isEqualTo(ORIGINAL.models());
            assertThat(loaded.encoder()).isEqualTo(ORIGINAL.encoder());
            assertThat(loaded.warnings()).isEqualTo(ORIGINAL.warnings()).isNotEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "version" : 1   | "version" : 2     | upgrade Turnout
            turnout-prefill | something-else    | is not Turnout's
            "models" : [    | "models" : [ {"name": "third"}, | of the wrong shape
            "kind" : "onnx" | "kind" : "pickle" | is damaged
            "pooling"       | "pool"            | is damaged
            "warnings" :    | "warnings"        | is damaged
            "strong-model"  | "weak-model"      | is damaged
            """)
    void aChangedManifestIsRefused(String before, String after, String complaint) throws IOException {
        Files.writeString(manifest, Files.readString(manifest).replace(before, after));

        assertThatThrownBy(() -> Checkpoint.load(folder))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll(complaint, "turnout train");
    }

    @Test
    void weightsOfAnotherRunAreRefused() throws IOException {
        byte[] bytes = Files.readAllBytes(weights);
        bytes[bytes.length - 4] ^= 1;
        Files.write(weights, bytes);

        assertThatThrownBy(() -> Checkpoint.load(folder))
                .hasMessageContaining("is not the one that checkpoint.json describes");
    }

    @Test
    void cutWeightsAreRefusedEvenUnderTheirOwnDigest() throws IOException {
        byte[] whole = Files.readAllBytes(weights);
        String json = Files.readString(manifest);
        for (int length : new Random(1)
                .ints(30, 0, 2 * whole.length / 3)
                .map(n -> n >> (n % 16))
                .toArray()) {
            byte[] cut = Arrays.copyOf(whole, length);
            Files.write(weights, cut);
            Files.writeString(manifest, json.replace(Digest.hex(whole), Digest.hex(cut)));

            assertThatThrownBy(() -> Checkpoint.load(folder))
                    .isInstanceOf(ConfigException.class)
                    .hasMessageContaining("is damaged");
        }
    }

    @Test
    void switchyardsIsRefusedWithTheWayToRetrain(@TempDir Path other) throws IOException {
        Path file = Files.writeString(other.resolve("router.PT"), "PK");

        for (Path path : List.of(other, file)) {
            assertThatThrownBy(() -> Checkpoint.load(path))
                    .hasMessageContainingAll("Switchyard", "turnout eval", "turnout train");
        }
    }

    @Test
    void savingReplacesACheckpointAndNothingElse(@TempDir Path other) throws IOException {
        Path notes = Files.writeString(other.resolve("card.md"), "mine");

        ORIGINAL.save(folder, "newer");

        assertThat(folder.resolve("card.md")).hasContent("newer");
        assertThatThrownBy(() -> ORIGINAL.save(other, "card")).hasMessageContaining("choose another --out");
        assertThat(notes).hasContent("mine");
    }
}
