package dev.turnout.prefill.internal.model;

import dev.turnout.prefill.internal.encoder.Activations;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Each model's chance of success on a prompt. The ensemble has a network for each of five inner folds. What a member
 * leaves out stops its training, and then tells whether the prompt's words add anything, and how to calibrate.
 */
public final class Predictor {
    /** How much, in nats over all held-out runs, the words must gain: one more slope gains half of one by chance. */
    private static final double LEXICAL_GAIN = 2;

    /** Chances are given to six places. */
    private static final double PRECISION = 1e6;

    private final Projection projection;
    private final List<Network> members;
    private final @Nullable TfIdf words;
    private final Calibration calibration;

    private Predictor(Projection projection, List<Network> members, @Nullable TfIdf words, Calibration calibration) {
        this.projection = projection;
        this.members = members;
        this.words = words;
        this.calibration = calibration;
    }

    public static Predictor fit(List<TrainingExample> examples, long seed) {
        Random random = new Random(seed);
        Projection projection = Projection.fit(
                examples.stream().map(TrainingExample::activations).toList(), random);
        List<float[]> inputs = examples.stream()
                .map(example -> projection.apply(example.activations()))
                .toList();
        List<float[]> scores = examples.stream().map(TrainingExample::scores).toList();
        Vocabulary vocabulary =
                Vocabulary.fit(examples.stream().map(TrainingExample::prompt).toList());
        List<Logistic.Row> terms = examples.stream()
                .map(example -> vocabulary.row(example.prompt()))
                .toList();

        List<Network> members = new ArrayList<>();
        List<TfIdf> lexical = new ArrayList<>();
        List<Calibration.Sample> samples = new ArrayList<>();
        for (Fold fold : Fold.split(examples, seed)) {
            Network member = NetworkTrainer.train(inputs, scores, fold, random);
            TfIdf words = TfIdf.fit(vocabulary, fold.known(terms), fold.known(examples));
            for (int i : fold.heldOut()) {
                samples.add(new Calibration.Sample(
                        member.logits(inputs.get(i)), words.logits(terms.get(i)), scores.get(i)));
            }
            members.add(member);
            lexical.add(words);
        }

        List<Calibration.Sample> wordless =
                samples.stream().map(Calibration.Sample::withoutWords).toList();
        Calibration with = Calibration.fit(samples);
        Calibration without = Calibration.fit(wordless);
        return with.trustsWords() && with.loss(samples) + LEXICAL_GAIN < without.loss(wordless)
                ? new Predictor(projection, members, TfIdf.average(lexical), with)
                : new Predictor(projection, members, null, without);
    }

    /** Whether lexical features joined the activations. */
    public boolean lexical() {
        return words != null;
    }

    public double[] chances(String prompt, Activations activations) {
        float[] input = projection.apply(activations);
        float[] mean = new float[members.getFirst().headBias().numCols];
        members.forEach(member -> Logistic.add(mean, 1f / members.size(), member.logits(input)));
        float[] lexical = words == null ? new float[mean.length] : words.logits(prompt);
        return IntStream.range(0, mean.length)
                .mapToDouble(model -> Math.round(calibration.chance(mean, lexical, model) * PRECISION) / PRECISION)
                .toArray();
    }

    Tensors tensors() {
        Tensors tensors = new Tensors();
        projection.write(tensors);
        for (int i = 0; i < members.size(); i++) {
            members.get(i).write(tensors, "members." + i);
        }
        if (words != null) {
            words.write(tensors);
        }
        calibration.write(tensors);
        return tensors;
    }

    static Predictor read(Tensors tensors, int layers, int models) {
        Projection projection = Projection.read(tensors, layers);
        return new Predictor(
                projection,
                IntStream.iterate(0, i -> i == 0 || tensors.has("members." + i + ".trunk.weight"), i -> i + 1)
                        .mapToObj(i -> Network.read(tensors, "members." + i, projection.size(), models))
                        .toList(),
                tensors.has("lexical.hashes") ? TfIdf.read(tensors, models) : null,
                Calibration.read(tensors, models));
    }
}
