package dev.turnout.prefill.internal.model;

import java.util.List;
import java.util.Random;

/** A quick measure of how much a set of activations says about the scores, for choosing among layers. */
public final class Probe {
    /** For each component: their mean square is 1, where a usual penalty assumes rows of length 1. */
    private static final float PENALTY = 2;

    private Probe() {}

    /** The cross-validated loss of a linear model on the principal components. */
    public static double loss(List<TrainingExample> examples, long seed) {
        Projection projection = Projection.fit(
                examples.stream().map(TrainingExample::activations).toList(), new Random(seed));
        List<Logistic.Row> rows = examples.stream()
                .map(example -> Logistic.Row.dense(projection.apply(example.activations())))
                .toList();
        double loss = 0;
        for (Fold fold : Fold.split(examples, seed)) {
            for (int model = 0; model < examples.getFirst().scores().length; model++) {
                float[] weights = Logistic.fit(
                        fold.known(rows),
                        TrainingExample.scoresOf(fold.known(examples), model),
                        projection.size(),
                        PENALTY * projection.size());
                for (int i : fold.heldOut()) {
                    loss += Logistic.loss(
                            rows.get(i).logit(weights), examples.get(i).scores()[model]);
                }
            }
        }
        return loss;
    }
}
