package dev.turnout.cli.internal.prefill;

import dev.turnout.cli.internal.common.ProcessEnvironment;
import dev.turnout.prefill.internal.encoder.Encoders;
import dev.turnout.prefill.internal.encoder.ProgressListener;
import dev.turnout.routing.ConfigException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where the encoder is. */
final class EncoderOptions {
    private static final int MAX_BATCH = 2048;

    @Option(
            names = "--encoder",
            paramLabel = "NAME",
            description =
                    "A Hugging Face id or a folder with an ONNX model; with --encoder-url, the model's name there."
                            + " Default: the checkpoint's, or for a new one " + Encoders.DEFAULT + ".")
    private @Nullable String name;

    @Option(
            names = "--encoder-url",
            paramLabel = "URL",
            description = "The base URL of an OpenAI-style embeddings endpoint.")
    private @Nullable String url;

    @Option(names = "--encoder-api-key-env", paramLabel = "VARIABLE", description = "The variable that holds its key.")
    private @Nullable String keyVariable;

    @Option(
            names = "--batch-size",
            paramLabel = "N",
            description = "Prompts in one request to it. Default: ${DEFAULT-VALUE}.")
    private int batchSize = 32;

    @Option(
            names = "--cache-dir",
            paramLabel = "DIR",
            description = "For downloads and features. Default: $TURNOUT_HOME/cache.")
    private @Nullable Path cache;

    Encoders encoders(ProcessEnvironment processEnvironment, ProgressListener progress) {
        return new Encoders(
                cache == null ? Encoders.defaultCache(processEnvironment.environment()) : cache,
                processEnvironment.environment(),
                progress);
    }

    Encoders.Source source() {
        return new Encoders.Source(name, url, keyVariable);
    }

    int batchSize() {
        if (batchSize < 1 || batchSize > MAX_BATCH) {
            throw new ConfigException("--batch-size must be from 1 to " + MAX_BATCH);
        }
        return batchSize;
    }
}
