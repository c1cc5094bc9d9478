package dev.turnout.prefill.internal.model;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;
import org.ejml.dense.row.RandomMatrices_FDRM;

/** Trains one {@link Network}: Adam on cross-entropy, with dropout and decay, until held-out examples stop gaining. */
final class NetworkTrainer {
    private static final int HIDDEN = 64;
    private static final int BATCH = 128;
    private static final int MAX_EPOCHS = 150;
    private static final float RATE = 2e-3f;
    private static final float DROPOUT = 0.3f;
    private static final double MOMENTUM = 0.9;
    private static final double MEMORY = 0.999;

    /** Patience is counted in steps too, since an epoch of a small recording is a single one. */
    private static final int PATIENCE_EPOCHS = 5;

    private static final int PATIENCE_STEPS = 20;

    /** The decay is this over the number of examples, so that more data may speak louder. */
    private static final float PRIOR = 50;

    private static final float MAX_DECAY = 0.03f;

    private final List<float[]> inputs;
    private final List<float[]> scores;
    private final Random random;
    private final Network network;
    private final List<float[]> means;
    private final List<float[]> squares;
    private final float decay;
    private int steps;

    private NetworkTrainer(List<float[]> inputs, List<float[]> scores, List<Integer> learned, Random random) {
        this.inputs = inputs;
        this.scores = scores;
        this.random = random;
        int width = inputs.getFirst().length;
        int models = scores.getFirst().length;
        float spread = (float) (0.5 / Math.sqrt(width));
        // It starts out predicting each model's mean, which is where it stays if the prompts tell nothing.
        this.network = new Network(
                RandomMatrices_FDRM.rectangle(width, HIDDEN, -spread, spread, random),
                new FMatrixRMaj(1, HIDDEN),
                new FMatrixRMaj(HIDDEN, models),
                new FMatrixRMaj(1, models));
        for (int model = 0; model < models; model++) {
            network.headBias().set(model, meanLogit(scores, learned, model));
        }
        this.means =
                network.parameters().stream().map(p -> new float[p.data.length]).toList();
        this.squares =
                network.parameters().stream().map(p -> new float[p.data.length]).toList();
        this.decay = Math.min(MAX_DECAY, PRIOR / learned.size());
    }

    /** The network as it was when it did best on the fold's held-out examples. */
    static Network train(List<float[]> inputs, List<float[]> scores, Fold fold, Random random) {
        return new NetworkTrainer(inputs, scores, fold.learned(), random).run(fold);
    }

    private static float meanLogit(List<float[]> scores, List<Integer> learned, int model) {
        var known = learned.stream()
                .mapToDouble(i -> scores.get(i)[model])
                .filter(Double::isFinite)
                .summaryStatistics();
        return (float) Math.log((known.getSum() + 0.5) / (known.getCount() - known.getSum() + 0.5));
    }

    private Network run(Fold fold) {
        List<Integer> order = new ArrayList<>(fold.learned());
        int patience = Math.max(PATIENCE_EPOCHS * Math.ceilDiv(order.size(), BATCH), PATIENCE_STEPS);
        Network best = network.copy();
        double least = loss(fold.heldOut());
        int bestStep = 0;
        for (int epoch = 0; epoch < MAX_EPOCHS && steps - bestStep < patience; epoch++) {
            Collections.shuffle(order, random);
            for (int from = 0; from < order.size(); from += BATCH) {
                step(gradient(order.subList(from, Math.min(order.size(), from + BATCH))));
            }
            double loss = loss(fold.heldOut());
            if (loss < least) {
                best = network.copy();
                least = loss;
                bestStep = steps;
            }
        }
        return best;
    }

    private double loss(List<Integer> examples) {
        FMatrixRMaj logits = network.output(network.hidden(rows(inputs, examples)));
        FMatrixRMaj truth = rows(scores, examples);
        double loss = 0;
        for (int i = 0; i < logits.data.length; i++) {
            loss += Logistic.loss(logits.data[i], truth.data[i]);
        }
        return loss;
    }

    private Network gradient(List<Integer> batch) {
        FMatrixRMaj input = rows(inputs, batch);
        FMatrixRMaj hidden = network.hidden(input);
        for (int i = 0; i < hidden.data.length; i++) {
            hidden.data[i] *= random.nextFloat() < DROPOUT ? 0 : 1 / (1 - DROPOUT);
        }
        FMatrixRMaj error = network.output(hidden);
        FMatrixRMaj truth = rows(scores, batch);
        for (int i = 0; i < error.data.length; i++) {
            float score = truth.data[i];
            error.data[i] = Float.isNaN(score) ? 0 : (float) (Logistic.sigmoid(error.data[i]) - score) / batch.size();
        }
        FMatrixRMaj blame = CommonOps_FDRM.multTransB(error, network.heads(), null);
        for (int i = 0; i < blame.data.length; i++) {
            blame.data[i] *= hidden.data[i] > 0 ? 1 / (1 - DROPOUT) : 0;
        }
        return new Network(
                decayed(CommonOps_FDRM.multTransA(input, blame, null), network.trunk()),
                CommonOps_FDRM.sumCols(blame, null),
                decayed(CommonOps_FDRM.multTransA(hidden, error, null), network.heads()),
                CommonOps_FDRM.sumCols(error, null));
    }

    private FMatrixRMaj decayed(FMatrixRMaj gradient, FMatrixRMaj weights) {
        CommonOps_FDRM.addEquals(gradient, decay, weights);
        return gradient;
    }

    private void step(Network gradient) {
        steps++;
        float rate = (float) (RATE * Math.sqrt(1 - Math.pow(MEMORY, steps)) / (1 - Math.pow(MOMENTUM, steps)));
        for (int p = 0; p < means.size(); p++) {
            float[] values = network.parameters().get(p).data;
            float[] slopes = gradient.parameters().get(p).data;
            float[] mean = means.get(p);
            float[] square = squares.get(p);
            for (int i = 0; i < values.length; i++) {
                mean[i] += (float) (1 - MOMENTUM) * (slopes[i] - mean[i]);
                square[i] += (float) (1 - MEMORY) * (slopes[i] * slopes[i] - square[i]);
                values[i] -= rate * mean[i] / ((float) Math.sqrt(square[i]) + 1e-8f);
            }
        }
    }

    private static FMatrixRMaj rows(List<float[]> all, List<Integer> chosen) {
        int width = all.getFirst().length;
        FMatrixRMaj matrix = new FMatrixRMaj(chosen.size(), width);
        for (int row = 0; row < chosen.size(); row++) {
            System.arraycopy(all.get(chosen.get(row)), 0, matrix.data, row * width, width);
        }
        return matrix;
    }
}
