package dev.turnout.prefill.internal.encoder;

import dev.turnout.routing.ConfigException;
import dev.turnout.wire.internal.Digest;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** A model's files, laid out as on Hugging Face or by {@code optimum-cli export onnx}. */
final class ModelFolder {
    static final String TOKENIZER = "tokenizer.json";
    static final List<String> DESCRIPTIONS =
            List.of("config.json", TOKENIZER, "tokenizer_config.json", "chat_template.jinja");
    private static final List<String> USUAL_WEIGHTS =
            List.of("onnx/model.onnx", "model.onnx", "onnx/decoder_model.onnx");

    private final Path folder;
    private final String weights;
    private final JsonNode config;
    private final JsonNode tokenizerConfig;

    ModelFolder(Path folder, @Nullable String wanted) {
        this.folder = folder;
        this.weights = weights(wanted, file -> Files.isRegularFile(folder.resolve(file)), folder.toString());
        for (String needed : List.of("config.json", TOKENIZER)) {
            if (!Files.isRegularFile(folder.resolve(needed))) {
                throw new ConfigException(folder + " has no " + needed + "; copy it from the model's repository");
            }
        }
        this.config = json("config.json");
        this.tokenizerConfig = json("tokenizer_config.json");
    }

    /** The ONNX file to run, of those that a folder or repository holds. */
    static String weights(@Nullable String wanted, Predicate<String> holds, String place) {
        if (wanted != null && !(wanted.matches("[\\w-][\\w.-]*(/[\\w-][\\w.-]*){0,8}") && holds.test(wanted))) {
            throw new ConfigException(place + " has no file " + wanted + "; name an ONNX file within it");
        }
        return Optional.ofNullable(wanted)
                .or(() -> USUAL_WEIGHTS.stream().filter(holds).findFirst())
                .orElseThrow(() -> new ConfigException(place + " has no model.onnx; choose an ONNX edition of the"
                        + " model, name its file with --weights, or make one with `optimum-cli export onnx`"));
    }

    String weights() {
        return weights;
    }

    Path weightsFile() {
        return folder.resolve(weights);
    }

    /** The tokenizer's JSON, the same whether or not Git or an editor on Windows has had it. */
    String tokenizer() {
        return text(TOKENIZER).orElse("").replaceFirst("^\ufeff", "").replace("\r\n", "\n");
    }

    int depth() {
        int depth = number(0, "num_hidden_layers", "n_layer", "n_layers");
        if (depth < 1) {
            throw new ConfigException(folder.resolve("config.json") + " gives no num_hidden_layers; add it");
        }
        return depth;
    }

    int headWidth() {
        return number(
                number(0, "hidden_size", "n_embd") / Math.max(1, number(1, "num_attention_heads", "n_head")),
                "head_dim");
    }

    /** The most tokens that the model can read. RoBERTa has two positions more than that, hence the tokenizer's word. */
    int capacity() {
        int stated = tokenizerConfig.path("model_max_length").asInt(Integer.MAX_VALUE);
        return Math.min(stated, number(Integer.MAX_VALUE, "max_position_embeddings", "n_positions"));
    }

    boolean causal() {
        String architectures = config.path("architectures").toString();
        return architectures.contains("ForCausalLM") || architectures.contains("LMHeadModel");
    }

    /** The source of the model's chat template; empty when it has none. */
    String chatTemplate() {
        JsonNode inline = tokenizerConfig.path("chat_template");
        return text("chat_template.jinja").orElse(inline.isNull() ? "" : inline.toString());
    }

    /** Covers the tokenizer, the graph, and the files beside it that hold a large model's weights. */
    String sha256() {
        Path graph = weightsFile().toAbsolutePath();
        MessageDigest digest = Digest.sha256();
        digest.update(tokenizer().getBytes(StandardCharsets.UTF_8));
        try (Stream<Path> beside = Files.list(graph.resolveSibling(""));
                OutputStream sink = new DigestOutputStream(OutputStream.nullOutputStream(), digest)) {
            Stream<Path> parts = beside.filter(file -> file.toString().startsWith(graph.toString()));
            for (Path file : parts.sorted().toList()) {
                try (InputStream in = Files.newInputStream(file)) {
                    in.transferTo(sink);
                }
            }
        } catch (IOException e) {
            throw new ConfigException("cannot read the encoder in " + folder + ": " + e, e);
        }
        return HexFormat.of().formatHex(digest.digest());
    }

    private int number(int absent, String... names) {
        return Stream.of(names)
                .map(config::path)
                .filter(JsonNode::isInt)
                .map(JsonNode::intValue)
                .findFirst()
                .orElse(absent);
    }

    private JsonNode json(String name) {
        Path file = folder.resolve(name);
        try {
            return Files.exists(file) ? Json.MAPPER.readTree(file) : Json.object();
        } catch (JacksonException e) {
            throw new ConfigException(file + " is not JSON: " + e.getOriginalMessage(), e);
        }
    }

    private Optional<String> text(String name) {
        Path file = folder.resolve(name);
        try {
            return Files.exists(file) ? Optional.of(Files.readString(file)) : Optional.empty();
        } catch (IOException e) {
            throw new ConfigException("cannot read " + file + ": " + e, e);
        }
    }
}
