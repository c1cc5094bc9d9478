package dev.turnout.prefill.internal.encoder;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.turnout.routing.ConfigException;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds and opens encoders.
 *
 * @param cache where downloads and cached features go
 */
public record Encoders(Path cache, Map<String, String> environment, ProgressListener progress) {
    public static final String DEFAULT = "Xenova/all-MiniLM-L6-v2";
    public static final int DEFAULT_MAX_LENGTH = 2048;

    /** Routes that use the same model share it, also across a reload of the routes file. */
    private static final Cache<EncodingSpec.Onnx, Encoder> LOADED =
            Caffeine.newBuilder().weakValues().build();

    /**
     * Where the user says that the encoder is.
     *
     * @param name a folder or a Hugging Face id; with a URL, the model's name there
     * @param keyVariable the environment variable that holds the endpoint's key
     */
    public record Source(
            @Nullable String name,
            @Nullable String url,
            @Nullable String keyVariable) {
        public Source {
            if (keyVariable != null && url == null) {
                throw new ConfigException("a key is only for an embeddings endpoint: give the encoder's URL too");
            }
        }
    }

    /** How to read a model. Null or empty means: as suits that model. */
    public record Reading(
            @Nullable String weights,
            List<Integer> layers,
            EncodingSpec.@Nullable Pooling pooling,
            @Nullable String template,
            int maxLength) {
        public static final Reading USUAL = new Reading(null, List.of(), null, null, DEFAULT_MAX_LENGTH);
    }

    /** {@code $TURNOUT_HOME/cache}. */
    public static Path defaultCache(Map<String, String> environment) {
        String home = environment.getOrDefault("TURNOUT_HOME", "");
        return home.isBlank()
                ? Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")), ".turnout", "cache")
                : Path.of(home, "cache");
    }

    /** The encoder for a new checkpoint. */
    public Encoder choose(Source source, Reading reading) {
        if (source.url() != null) {
            if (source.name() == null) {
                throw new ConfigException("an embeddings endpoint needs its model's name: add --encoder");
            }
            if (!reading.equals(new Reading(null, List.of(), null, null, reading.maxLength()))) {
                throw new ConfigException("--weights, --layers, --pooling and --template do not apply to an endpoint");
            }
            return endpoint(new EncodingSpec.Endpoint(source.name(), reading.maxLength()), source.url(), source);
        }
        Found found = find(Objects.requireNonNullElse(source.name(), DEFAULT), null, reading.weights());
        ModelFolder folder = found.folder();
        EncodingSpec.Pooling usual = folder.causal() ? EncodingSpec.Pooling.LAST : EncodingSpec.Pooling.MEAN;
        return load(
                folder,
                new EncodingSpec.Onnx(
                        found.name(),
                        found.revision(),
                        folder.weights(),
                        folder.sha256(),
                        layers(reading.layers(), folder),
                        Objects.requireNonNullElse(reading.pooling(), usual),
                        Objects.requireNonNullElseGet(
                                reading.template(), () -> Template.recognise(folder.chatTemplate(), found.name())),
                        Math.min(reading.maxLength(), folder.capacity())));
    }

    /** The encoder that a checkpoint was trained with, reading at most so many tokens. Any other is refused. */
    public Encoder reopen(EncodingSpec trained, Source source, int maxLength) {
        int length = Math.min(maxLength, trained.maxLength());
        String name = Objects.requireNonNullElse(source.name(), trained.name());
        return switch (trained) {
            case EncodingSpec.Endpoint endpoint -> {
                if (!name.equals(endpoint.name())) {
                    throw mismatch(trained, name);
                }
                if (source.url() == null) {
                    throw new ConfigException("the checkpoint was trained with " + trained.describe()
                            + ": give its address as encoder_url in a route, or --encoder-url");
                }
                yield endpoint(new EncodingSpec.Endpoint(name, length), source.url(), source);
            }
            case EncodingSpec.Onnx onnx -> {
                if (source.url() != null) {
                    throw mismatch(trained, "an embeddings endpoint");
                }
                yield reopen(onnx, name, length);
            }
        };
    }

    private Encoder reopen(EncodingSpec.Onnx trained, String name, int length) {
        ModelFolder folder;
        try {
            folder = find(name, name.equals(trained.name()) ? trained.revision() : null, trained.weights())
                    .folder();
        } catch (ConfigException e) {
            throw new ConfigException(
                    "the checkpoint was trained with " + trained.describe() + ", but " + e.getMessage(), e);
        }
        String sha256 = folder.sha256();
        if (!sha256.equals(trained.sha256())) {
            throw mismatch(trained, EncodingSpec.Onnx.describe(name, sha256));
        }
        return load(
                folder,
                new EncodingSpec.Onnx(
                        name,
                        trained.revision(),
                        trained.weights(),
                        sha256,
                        trained.layers(),
                        trained.pooling(),
                        trained.template(),
                        length));
    }

    private record Found(String name, @Nullable String revision, ModelFolder folder) {}

    private Found find(String name, @Nullable String revision, @Nullable String weights) {
        if (new File(name).isDirectory()) {
            Path folder = Path.of(name).toAbsolutePath().normalize();
            return new Found(folder.toString(), null, new ModelFolder(folder, weights));
        }
        HuggingFaceHub.Copy copy =
                new HuggingFaceHub(cache.resolve("encoders"), environment, progress).fetch(name, revision, weights);
        return new Found(name, copy.revision(), copy.folder());
    }

    private static List<Integer> layers(List<Integer> asked, ModelFolder folder) {
        int depth = folder.depth();
        if (asked.stream().anyMatch(layer -> layer < 1 || layer > depth)) {
            throw new ConfigException("this encoder has layers 1 to " + depth + "; --layers names " + asked);
        }
        if (!asked.isEmpty()) {
            return asked.stream().distinct().sorted().toList();
        }
        // The first layers know only the words, and the last ones are given over to the model's own task.
        return IntStream.of(depth / 3, depth / 2, depth * 2 / 3)
                .map(layer -> Math.max(1, layer))
                .distinct()
                .boxed()
                .toList();
    }

    private static Encoder load(ModelFolder folder, EncodingSpec.Onnx recipe) {
        return LOADED.get(recipe, unused -> OnnxEncoder.open(folder, recipe));
    }

    private Encoder endpoint(EncodingSpec.Endpoint recipe, String url, Source source) {
        String variable = source.keyVariable();
        if (variable != null && !variable.matches("[A-Za-z_]\\w*")) {
            throw new ConfigException("the encoder's key must be given as the name of an environment variable");
        }
        return new EndpointEncoder(
                recipe,
                url,
                variable == null ? null : BearerToken.of(environment.getOrDefault(variable, ""), variable));
    }

    private static ConfigException mismatch(EncodingSpec trained, String given) {
        return new ConfigException("the checkpoint was trained with the encoder " + trained.describe() + ", not with "
                + given + "; use that one, or train again with `turnout train`");
    }

    @Override
    public String toString() {
        return cache.toString();
    }
}
