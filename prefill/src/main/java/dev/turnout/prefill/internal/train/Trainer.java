package dev.turnout.prefill.internal.train;

import dev.turnout.prefill.internal.encoder.Activations;
import dev.turnout.prefill.internal.encoder.EncodingSpec;
import dev.turnout.prefill.internal.encoder.ProgressListener;
import dev.turnout.prefill.internal.model.Checkpoint;
import dev.turnout.prefill.internal.model.Fold;
import dev.turnout.prefill.internal.model.Predictor;
import dev.turnout.prefill.internal.model.Probe;
import dev.turnout.prefill.internal.model.RoutingRule;
import dev.turnout.prefill.internal.model.TfIdf;
import dev.turnout.prefill.internal.model.TrainingExample;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * Fits the router on all tasks, and the same way on each of five folds, to measure it on prompts that it has not
 * seen. All that a fit learns or chooses, from the layer to the calibration, comes from its own tasks.
 *
 * @param chooseLayer whether the encoder's layers are candidates, of which one is used, and not to be averaged
 */
public record Trainer(long seed, boolean chooseLayer, ProgressListener progress) {
    /** A checkpoint and its model card, in Markdown. */
    public record Trained(Checkpoint checkpoint, String card) {}

    /** A predictor, and the places among the encoder's layers of those that it reads. */
    private record Fit(List<Integer> layers, Predictor predictor) {}

    public Trained train(Dataset data, EncodingSpec encoder, List<Activations> activations) {
        List<TrainingExample> examples = IntStream.range(0, activations.size())
                .mapToObj(task ->
                        new TrainingExample(data.tasks().get(task).prompt(), activations.get(task), data.scores(task)))
                .toList();
        List<Fold> folds = Fold.split(examples, seed);
        HeldOut heldOut =
                new HeldOut(Arrays.asList(new double[examples.size()][]), Arrays.asList(new double[examples.size()][]));
        AtomicInteger done = new AtomicInteger();
        Runnable advance =
                () -> progress.at("Cross-validating and training", done.getAndIncrement(), folds.size() + 1L);
        advance.run();
        // Each fit has its own generator, so the result does not depend on the number of cores.
        Fit whole = IntStream.rangeClosed(0, folds.size())
                .parallel()
                .mapToObj(i -> {
                    Fit fit = i < folds.size() ? test(folds.get(i), examples, heldOut) : fit(examples);
                    advance.run();
                    return fit;
                })
                .toList()
                .getLast();
        EncodingSpec used = encoder instanceof EncodingSpec.Onnx onnx
                ? onnx.reading(whole.layers().stream().map(onnx.layers()::get).toList())
                : encoder;
        ModelCard card = new ModelCard(data, heldOut, seed);
        List<Checkpoint.Model> models =
                IntStream.range(0, data.models().size()).mapToObj(data::model).toList();
        return new Trained(
                new Checkpoint(models, used, whole.predictor(), card.warnings()),
                card.markdown(used, whole.predictor().lexical()));
    }

    private Fit test(Fold fold, List<TrainingExample> examples, HeldOut heldOut) {
        List<TrainingExample> known = fold.known(examples);
        Fit fit = fit(known);
        TfIdf rival = TfIdf.fit(known);
        for (int task : fold.heldOut()) {
            TrainingExample example = examples.get(task);
            heldOut.router()
                    .set(
                            task,
                            fit.predictor()
                                    .chances(
                                            example.prompt(),
                                            example.activations().only(fit.layers())));
            heldOut.tfIdf().set(task, rival.chances(example.prompt()));
        }
        return fit;
    }

    private Fit fit(List<TrainingExample> examples) {
        List<Integer> layers = IntStream.range(
                        0, examples.getFirst().activations().layers().size())
                .boxed()
                .toList();
        if (chooseLayer && layers.size() > 1) {
            layers = List.of(RoutingRule.likeliest(layers.stream()
                    .mapToDouble(layer -> -Probe.loss(only(List.of(layer), examples), seed))
                    .toArray()));
        }
        return new Fit(layers, Predictor.fit(only(layers, examples), seed));
    }

    private static List<TrainingExample> only(List<Integer> layers, List<TrainingExample> examples) {
        return examples.stream()
                .map(example -> new TrainingExample(
                        example.prompt(), example.activations().only(layers), example.scores()))
                .toList();
    }
}
