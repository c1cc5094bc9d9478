package dev.turnout.cli.internal.prefill;

import dev.turnout.cli.internal.common.ProcessEnvironment;
import dev.turnout.cli.internal.common.TerminalText;
import dev.turnout.prefill.internal.encoder.Activations;
import dev.turnout.prefill.internal.encoder.Encoder;
import dev.turnout.prefill.internal.encoder.ProgressLines;
import dev.turnout.prefill.internal.model.Checkpoint;
import dev.turnout.prefill.internal.model.PromptText;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.recording.Recordings;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.node.ObjectNode;

/** Prints a checkpoint's predictions. */
@Command(name = "predict", description = "Print each model's chance of success on each prompt.", sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli fills the annotated fields.
public final class PredictCommand implements Runnable {
    private record Line(String id, Optional<String> prompt) {}

    private final ProcessEnvironment processEnvironment;

    @Spec
    private CommandSpec spec;

    @Parameters(paramLabel = "FILE", description = "JSON Lines with id and messages.")
    private Path file;

    @Option(names = "--checkpoint", required = true, paramLabel = "DIR", description = "What turnout train made.")
    private Path folder;

    @Mixin
    private EncoderOptions where;

    public PredictCommand(ProcessEnvironment processEnvironment) {
        this.processEnvironment = processEnvironment;
    }

    @Override
    public void run() {
        int batchSize = where.batchSize();
        Checkpoint checkpoint = Checkpoint.load(folder);
        Encoder encoder = where.encoders(
                        processEnvironment, new ProgressLines(spec.commandLine().getErr()::println))
                .reopen(checkpoint.encoder(), where.source(), Integer.MAX_VALUE);
        List<Line> batch = new ArrayList<>();
        Recordings.read(file, task -> {
            batch.add(new Line(task.id(), PromptText.of(task.opening())));
            if (batch.size() == batchSize) {
                print(batch, checkpoint, encoder);
                batch.clear();
            }
        });
        print(batch, checkpoint, encoder);
    }

    private void print(List<Line> batch, Checkpoint checkpoint, Encoder encoder) {
        PrintWriter out = spec.commandLine().getOut();
        Iterator<Activations> encoded = encode(batch, encoder).iterator();
        for (Line line : batch) {
            ObjectNode json = Json.object().put("id", line.id()).putNull("p");
            if (line.prompt().isPresent()) {
                double[] chances = checkpoint.predictor().chances(line.prompt().get(), encoded.next());
                ObjectNode byModel = json.putObject("p");
                for (int i = 0; i < chances.length; i++) {
                    byModel.put(checkpoint.models().get(i).name(), chances[i]);
                }
            } else {
                spec.commandLine()
                        .getErr()
                        .println("warning: " + TerminalText.inert(line.id())
                                + " has no user text in `messages`, so its p is null");
            }
            // Escaped, the line is the same whatever the locale's encoding.
            out.println(
                    Json.MAPPER.writer().with(JsonWriteFeature.ESCAPE_NON_ASCII).writeValueAsString(json));
        }
    }

    private static List<Activations> encode(List<Line> batch, Encoder encoder) {
        List<String> prompts =
                batch.stream().flatMap(line -> line.prompt().stream()).toList();
        try {
            return prompts.isEmpty() ? List.of() : encoder.encode(prompts);
        } catch (IOException e) {
            throw new ConfigException("the encoder " + encoder.recipe().name() + " failed: " + e.getMessage(), e);
        }
    }
}
