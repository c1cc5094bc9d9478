package dev.turnout.cli.internal.prefill;

import dev.turnout.cli.internal.common.ProcessEnvironment;
import dev.turnout.prefill.internal.encoder.Activations;
import dev.turnout.prefill.internal.encoder.Encoder;
import dev.turnout.prefill.internal.encoder.Encoders;
import dev.turnout.prefill.internal.encoder.EncodingSpec;
import dev.turnout.prefill.internal.encoder.FeatureCache;
import dev.turnout.prefill.internal.encoder.ProgressLines;
import dev.turnout.prefill.internal.encoder.ProgressListener;
import dev.turnout.prefill.internal.model.Checkpoint;
import dev.turnout.prefill.internal.train.Dataset;
import dev.turnout.prefill.internal.train.Trainer;
import dev.turnout.routing.ConfigException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Makes a checkpoint, and prints its model card. */
@Command(name = "train", description = "Learn a prefill router from recorded outcomes.", sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli fills the annotated fields.
public final class TrainCommand implements Runnable {
    private final ProcessEnvironment processEnvironment;

    @Spec
    private CommandSpec spec;

    @Parameters(paramLabel = "FILE", description = "A recording with scores, or a folder of them.")
    private Path recording;

    @Option(names = "--out", required = true, paramLabel = "DIR", description = "The checkpoint's folder.")
    private Path out;

    @Option(names = "--models", split = ",", paramLabel = "MODEL", description = "The models to learn. Default: all.")
    private List<String> models = new ArrayList<>();

    @Option(names = "--seed", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
    private long seed;

    @Mixin
    private EncoderOptions where;

    @Option(
            names = "--weights",
            paramLabel = "FILE",
            description = "The ONNX file within the encoder. Default: onnx/model.onnx or model.onnx.")
    private @Nullable String weights;

    @Option(
            names = "--layers",
            split = ",",
            paramLabel = "N",
            description = "The layers to average, counted from 1. Default: the best of three middle ones.")
    private List<Integer> layers = new ArrayList<>();

    @Option(
            names = "--pooling",
            paramLabel = "mean|last",
            description = "Which tokens to read. Default: a causal model's last, else the mean.")
    private EncodingSpec.@Nullable Pooling pooling;

    @Option(
            names = "--template",
            paramLabel = "TEXT",
            description = "The text around {prompt}. Default: a chat model's user turn.")
    private @Nullable String template;

    @Option(
            names = "--max-length",
            paramLabel = "N",
            description = "The most tokens to read of a prompt. Default: ${DEFAULT-VALUE}, or the encoder's limit.")
    private int maxLength = Encoders.DEFAULT_MAX_LENGTH;

    public TrainCommand(ProcessEnvironment processEnvironment) {
        this.processEnvironment = processEnvironment;
    }

    @Override
    public void run() {
        if (maxLength < EncodingSpec.MIN_LENGTH) {
            throw new ConfigException("--max-length must be at least " + EncodingSpec.MIN_LENGTH);
        }
        int batchSize = where.batchSize();
        PrintWriter err = spec.commandLine().getErr();
        ProgressListener progress = new ProgressLines(err::println);
        Dataset data =
                Dataset.read(recording, models.stream().map(String::strip).toList());
        Checkpoint.checkWritable(out);
        Encoders encoders = where.encoders(processEnvironment, progress);
        Encoder encoder =
                encoders.choose(where.source(), new Encoders.Reading(weights, layers, pooling, template, maxLength));
        List<Activations> activations =
                FeatureCache.in(encoders.cache()).encode(encoder, data.prompts(), batchSize, progress);
        Trainer.Trained trained =
                new Trainer(seed, layers.isEmpty(), progress).train(data, encoder.recipe(), activations);
        trained.checkpoint().save(out, trained.card());
        spec.commandLine().getOut().println(trained.card());
        err.println("Saved the checkpoint in " + out + ", with this card as " + Checkpoint.CARD + ".");
        trained.checkpoint().warnings().forEach(warning -> err.println("warning: " + warning));
    }
}
