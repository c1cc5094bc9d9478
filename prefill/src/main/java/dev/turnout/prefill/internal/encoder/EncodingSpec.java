package dev.turnout.prefill.internal.encoder;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a prompt becomes activations. A checkpoint stores it. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
    @JsonSubTypes.Type(value = EncodingSpec.Onnx.class, name = "onnx"),
    @JsonSubTypes.Type(value = EncodingSpec.Endpoint.class, name = "endpoint")
})
public sealed interface EncodingSpec {
    /** Room for a model's special tokens and a little text. */
    int MIN_LENGTH = 8;

    String name();

    /** The most tokens that are read of a prompt. */
    int maxLength();

    /** The layers read, counted from 1. */
    List<Integer> layers();

    /** Names the encoder to a person, well enough to tell two apart. */
    String describe();

    /** What decides one layer's activations, wherever the encoder is kept. */
    String key(int layer);

    private static void require(boolean sound) {
        if (!sound) {
            throw new IllegalArgumentException("the encoder's description is incomplete");
        }
    }

    /** How the tokens' vectors become one. */
    enum Pooling {
        @JsonProperty("mean")
        MEAN,
        @JsonProperty("last")
        LAST
    }

    /**
     * A model that runs in this process.
     *
     * @param name a Hugging Face id, or a folder's absolute path
     * @param revision the id's commit; null for a folder
     * @param weights the ONNX file within it
     * @param sha256 of the weights and the tokenizer together
     * @param template the text around the prompt, which takes the place of <code>{prompt}</code>
     */
    record Onnx(
            String name,
            @Nullable String revision,
            String weights,
            String sha256,
            List<Integer> layers,
            Pooling pooling,
            String template,
            int maxLength)
            implements EncodingSpec {
        public Onnx {
            require(name != null && weights != null && sha256 != null && pooling != null && template != null);
            require(layers != null && !layers.isEmpty() && maxLength >= MIN_LENGTH);
            layers = List.copyOf(layers);
        }

        @Override
        public String describe() {
            return describe(name, sha256);
        }

        /** The same, but for the layers. */
        public Onnx reading(List<Integer> others) {
            return new Onnx(name, revision, weights, sha256, others, pooling, template, maxLength);
        }

        static String describe(String name, String sha256) {
            return name + " (sha256 " + sha256.substring(0, Math.min(12, sha256.length())) + ")";
        }

        @Override
        public String key(int layer) {
            return String.join("\n", sha256, "layer " + layer, pooling.name(), "length " + maxLength, template);
        }
    }

    /** A model behind an embeddings endpoint. It has no address: a stranger's checkpoint must not choose one. */
    record Endpoint(String name, int maxLength) implements EncodingSpec {
        public Endpoint {
            require(name != null && maxLength >= MIN_LENGTH);
        }

        @Override
        public List<Integer> layers() {
            return List.of(1);
        }

        @Override
        public String describe() {
            return name + " (an embeddings endpoint)";
        }

        @Override
        public String key(int layer) {
            return String.join("\n", "endpoint", name, "length " + maxLength);
        }
    }
}
