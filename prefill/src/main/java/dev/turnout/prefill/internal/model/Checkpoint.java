package dev.turnout.prefill.internal.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.prefill.internal.encoder.EncodingSpec;
import dev.turnout.routing.ConfigException;
import dev.turnout.wire.internal.Digest;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.json.JsonMapper;

/**
 * A trained router in a folder. It is numbers and JSON: loading one runs nothing from it.
 *
 * @param models in the order of the predictor's outputs
 * @param warnings what the model card warns of, so that a route can repeat it
 */
public record Checkpoint(List<Model> models, EncodingSpec encoder, Predictor predictor, List<String> warnings) {
    public static final String CARD = "card.md";
    private static final String MANIFEST = "checkpoint.json";
    private static final String WEIGHTS = "weights.safetensors";
    private static final String FORMAT = "turnout-prefill";
    private static final int VERSION = 1;
    private static final long MAX_BYTES = 256L << 20;
    private static final String RETRAIN = "`turnout train RECORDING --out DIR`";

    private static final JsonMapper MAPPER = Json.MAPPER
            .rebuild()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .build();

    /** A model that the router knows, and what a task cost on it in the recording, if that says. */
    public record Model(String name, @Nullable BigDecimal meanCostUsd) {
        public Model {
            Objects.requireNonNull(name, "a model has no name");
        }
    }

    record Manifest(
            String format,
            int version,
            List<Model> models,
            EncodingSpec encoder,
            String weightsSha256,
            List<String> warnings) {
        Manifest {
            if (models == null || encoder == null || warnings == null) {
                throw new IllegalArgumentException("models, encoder or warnings is missing");
            }
            models = List.copyOf(models);
            if (models.stream().map(Model::name).distinct().count() < models.size()) {
                throw new IllegalArgumentException("two models have the same name");
            }
            warnings = List.copyOf(warnings);
        }
    }

    public List<String> names() {
        return models.stream().map(Model::name).toList();
    }

    /** Tells this checkpoint's numbers from any other's. */
    public String fingerprint() {
        return Digest.hex(predictor.tensors().toBytes());
    }

    /** Fails unless a checkpoint can be saved here, replacing at most an earlier one. */
    public static void checkWritable(Path folder) {
        try {
            Files.createDirectories(folder);
            Files.delete(Files.createTempFile(folder, ".", ".partial"));
            boolean taken = Stream.of(MANIFEST, WEIGHTS, CARD).anyMatch(name -> Files.exists(folder.resolve(name)));
            Path manifest = folder.resolve(MANIFEST);
            if (taken && !(Files.exists(manifest) && new String(read(manifest), UTF_8).contains(FORMAT))) {
                throw new ConfigException(
                        folder + " holds files that a checkpoint would replace; choose another --out");
            }
        } catch (IOException e) {
            throw unwritable(folder, e);
        }
    }

    public void save(Path folder, String card) {
        checkWritable(folder);
        byte[] weights = predictor.tensors().toBytes();
        Manifest manifest = new Manifest(FORMAT, VERSION, models, encoder, Digest.hex(weights), warnings);
        String json = MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(manifest) + "\n";
        List<String> names = List.of(MANIFEST, WEIGHTS, CARD);
        List<byte[]> contents = List.of(json.getBytes(UTF_8), weights, card.getBytes(UTF_8));
        try {
            // All are written before any is replaced, so that a full disk leaves the earlier checkpoint whole.
            for (int i = 0; i < names.size(); i++) {
                Files.write(folder.resolve(names.get(i) + ".partial"), contents.get(i));
            }
            for (String name : names) {
                Files.move(folder.resolve(name + ".partial"), folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
            }
        } catch (IOException e) {
            throw unwritable(folder, e);
        }
    }

    /** Reads a checkpoint's folder, or the one that holds the named file of a checkpoint. */
    public static Checkpoint load(Path path) {
        Path folder = Stream.of(MANIFEST, WEIGHTS).anyMatch(path::endsWith) ? path.resolveSibling("") : path;
        Path file = folder.resolve(MANIFEST);
        try {
            if (!Files.isRegularFile(file)) {
                throw absent(path);
            }
            JsonNode json = MAPPER.readTree(read(file));
            if (!json.path("format").asString("").equals(FORMAT)) {
                throw new ConfigException(file + " is not Turnout's; make a checkpoint with " + RETRAIN);
            }
            if (json.path("version").asInt(0) != VERSION) {
                throw new ConfigException(
                        file + " is of version " + json.path("version").asInt(0) + ", and this Turnout reads version "
                                + VERSION + "; upgrade Turnout, or train again with " + RETRAIN);
            }
            Manifest manifest = MAPPER.treeToValue(json, Manifest.class);
            byte[] weights = read(folder.resolve(WEIGHTS));
            if (!Digest.hex(weights).equals(manifest.weightsSha256())) {
                throw new IllegalArgumentException(WEIGHTS + " is not the one that " + MANIFEST + " describes");
            }
            Predictor predictor = Predictor.read(
                    Tensors.read(weights),
                    manifest.encoder().layers().size(),
                    manifest.models().size());
            return new Checkpoint(manifest.models(), manifest.encoder(), predictor, manifest.warnings());
        } catch (JacksonException e) {
            throw damaged(folder, e.getOriginalMessage(), e);
        } catch (IllegalArgumentException e) {
            throw damaged(folder, e.getMessage(), e);
        } catch (IOException e) {
            throw damaged(folder, e.toString(), e);
        }
    }

    private static ConfigException absent(Path path) throws IOException {
        boolean pickled = isPyTorch(path);
        if (Files.isDirectory(path)) {
            try (Stream<Path> files = Files.list(path)) {
                pickled = files.anyMatch(Checkpoint::isPyTorch);
            }
        }
        if (pickled || Files.isRegularFile(path)) {
            return new ConfigException(path
                    + (pickled
                            ? " is a PyTorch checkpoint, such as Switchyard's, which"
                            : " is a file, and not a checkpoint's folder. A Switchyard checkpoint is a PyTorch file, which")
                    + " Turnout does not load. Record each model's outcomes with `turnout eval`, train again with "
                    + RETRAIN + ", and name that folder");
        }
        return new ConfigException(
                "there is no checkpoint in " + path + "; check the path, or make one with " + RETRAIN);
    }

    private static boolean isPyTorch(Path file) {
        return file.toString().toLowerCase(Locale.ROOT).matches("(?s).*\\.(pt|pth|ckpt)");
    }

    private static byte[] read(Path file) throws IOException {
        if (Files.size(file) > MAX_BYTES) {
            throw new IOException(file + " is larger than " + (MAX_BYTES >> 20) + " MiB");
        }
        return Files.readAllBytes(file);
    }

    private static ConfigException damaged(Path folder, @Nullable String why, Exception cause) {
        return new ConfigException(
                "the checkpoint " + folder + " is damaged: " + why + "; copy it again, or train again with " + RETRAIN,
                cause);
    }

    private static ConfigException unwritable(Path folder, IOException cause) {
        return new ConfigException("cannot write to " + folder + ": " + cause + "; choose another --out", cause);
    }
}
