package dev.turnout.prefill.internal.model;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** One logistic regression for each model on a prompt's words: a rival on the model card, and the lexical features. */
public final class TfIdf {
    private static final float PENALTY = 1;

    private final Vocabulary vocabulary;
    private final List<float[]> weights;

    private TfIdf(Vocabulary vocabulary, List<float[]> weights) {
        this.vocabulary = vocabulary;
        this.weights = weights;
    }

    public static TfIdf fit(List<TrainingExample> examples) {
        Vocabulary vocabulary =
                Vocabulary.fit(examples.stream().map(TrainingExample::prompt).toList());
        return fit(
                vocabulary,
                examples.stream()
                        .map(example -> vocabulary.row(example.prompt()))
                        .toList(),
                examples);
    }

    static TfIdf fit(Vocabulary vocabulary, List<Logistic.Row> rows, List<TrainingExample> examples) {
        return new TfIdf(
                vocabulary,
                IntStream.range(0, examples.getFirst().scores().length)
                        .mapToObj(model -> Logistic.fit(
                                rows, TrainingExample.scoresOf(examples, model), vocabulary.size(), PENALTY))
                        .toList());
    }

    /** One that gives the mean logit of these, which share a vocabulary. */
    static TfIdf average(List<TfIdf> members) {
        TfIdf first = members.getFirst();
        List<float[]> means =
                first.weights.stream().map(row -> new float[row.length]).toList();
        for (TfIdf member : members) {
            for (int model = 0; model < means.size(); model++) {
                Logistic.add(means.get(model), 1f / members.size(), member.weights.get(model));
            }
        }
        return new TfIdf(first.vocabulary, means);
    }

    public double[] chances(String prompt) {
        float[] logits = logits(prompt);
        double[] chances = new double[logits.length];
        Arrays.setAll(chances, model -> Logistic.sigmoid(logits[model]));
        return chances;
    }

    float[] logits(String prompt) {
        return logits(vocabulary.row(prompt));
    }

    float[] logits(Logistic.Row row) {
        float[] logits = new float[weights.size()];
        for (int model = 0; model < logits.length; model++) {
            logits[model] = row.logit(weights.get(model));
        }
        return logits;
    }

    void write(Tensors tensors) {
        vocabulary.write(tensors);
        for (int model = 0; model < weights.size(); model++) {
            tensors.put("lexical.heads." + model, weights.get(model));
        }
    }

    static TfIdf read(Tensors tensors, int models) {
        Vocabulary vocabulary = Vocabulary.read(tensors);
        return new TfIdf(
                vocabulary,
                IntStream.range(0, models)
                        .mapToObj(model -> tensors.row("lexical.heads." + model, vocabulary.size() + 1))
                        .toList());
    }
}
