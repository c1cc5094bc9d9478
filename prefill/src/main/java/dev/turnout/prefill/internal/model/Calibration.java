package dev.turnout.prefill.internal.model;

import java.util.ArrayList;
import java.util.List;

/**
 * Platt scaling: a chance from the networks' logit and the lexical one. The models share the two slopes and each has
 * its own offset, because routing compares models and separate slopes would add their noise to every comparison.
 */
final class Calibration {
    private static final int SLOPES = 2;
    private static final float PENALTY = 1;

    private final float[] weights;

    private Calibration(float[] weights) {
        this.weights = weights;
    }

    /** One example's logits for each model, from members that did not learn from it, and its scores. */
    static final class Sample {
        private final float[] network;
        private final float[] lexical;
        private final float[] scores;

        Sample(float[] network, float[] lexical, float[] scores) {
            this.network = network;
            this.lexical = lexical;
            this.scores = scores;
        }

        Sample withoutWords() {
            return new Sample(network, new float[lexical.length], scores);
        }
    }

    static Calibration fit(List<Sample> samples) {
        int models = samples.getFirst().scores.length;
        List<Logistic.Row> rows = new ArrayList<>();
        float[] scores = new float[samples.size() * models];
        for (Sample sample : samples) {
            for (int model = 0; model < models; model++) {
                scores[rows.size()] = sample.scores[model];
                rows.add(row(sample.network, sample.lexical, model));
            }
        }
        return new Calibration(Logistic.fit(rows, scores, SLOPES + models, PENALTY));
    }

    double loss(List<Sample> samples) {
        double loss = 0;
        for (Sample sample : samples) {
            for (int model = 0; model < sample.scores.length; model++) {
                loss += Logistic.loss(row(sample.network, sample.lexical, model).logit(weights), sample.scores[model]);
            }
        }
        return loss;
    }

    /** Whether higher lexical logits mean higher chances; the opposite is an accident of the folds. */
    boolean trustsWords() {
        return weights[1] > 0;
    }

    double chance(float[] network, float[] lexical, int model) {
        return Logistic.sigmoid(row(network, lexical, model).logit(weights));
    }

    private static Logistic.Row row(float[] network, float[] lexical, int model) {
        return new Logistic.Row(new int[] {0, 1, SLOPES + model}, new float[] {network[model], lexical[model], 1});
    }

    void write(Tensors tensors) {
        tensors.put("calibration", weights);
    }

    static Calibration read(Tensors tensors, int models) {
        return new Calibration(tensors.row("calibration", SLOPES + models + 1));
    }
}
