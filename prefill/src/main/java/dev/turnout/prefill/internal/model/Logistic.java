package dev.turnout.prefill.internal.model;

import java.util.List;
import java.util.stream.IntStream;

/** Logistic regression with a ridge penalty, by Newton's method with conjugate gradients. A score may be fractional. */
final class Logistic {
    private static final int NEWTON_STEPS = 12;
    private static final int GRADIENT_STEPS = 30;

    /** Enough to keep the intercept finite for a model that never failed. */
    private static final double INTERCEPT_PENALTY = 0.1;

    /** One example's features that are not 0. */
    static final class Row {
        final int[] columns;
        final float[] values;

        Row(int[] columns, float[] values) {
            this.columns = columns;
            this.values = values;
        }

        static Row dense(float... values) {
            return new Row(IntStream.range(0, values.length).toArray(), values);
        }

        /** The weights end with the intercept. */
        float logit(float[] weights) {
            float sum = weights[weights.length - 1];
            for (int i = 0; i < columns.length; i++) {
                sum += values[i] * weights[columns[i]];
            }
            return sum;
        }

        private void addTo(float[] sums, float factor) {
            sums[sums.length - 1] += factor;
            for (int i = 0; i < columns.length; i++) {
                sums[columns[i]] += factor * values[i];
            }
        }
    }

    private final List<Row> rows;
    private final float[] scores;
    private final float penalty;

    private Logistic(List<Row> rows, float[] scores, float penalty) {
        this.rows = rows;
        this.scores = scores;
        this.penalty = penalty;
    }

    /** A weight for each column, then the intercept. Rows whose score is NaN do not count. */
    static float[] fit(List<Row> rows, float[] scores, int columns, float penalty) {
        return new Logistic(rows, scores, penalty).solve(new float[columns + 1]);
    }

    static double sigmoid(double logit) {
        return 1 / (1 + Math.exp(-logit));
    }

    /** Cross-entropy; 0 where there is no score. */
    static double loss(double logit, float score) {
        return Float.isNaN(score) ? 0 : Math.max(logit, 0) + Math.log1p(Math.exp(-Math.abs(logit))) - score * logit;
    }

    private float[] solve(float[] weights) {
        float[] curvature = new float[rows.size()];
        double first = 0;
        for (int step = 0; step < NEWTON_STEPS; step++) {
            float[] gradient = penalised(weights);
            for (int i = 0; i < rows.size(); i++) {
                if (!Float.isNaN(scores[i])) {
                    float chance = (float) sigmoid(rows.get(i).logit(weights));
                    rows.get(i).addTo(gradient, chance - scores[i]);
                    curvature[i] = chance * (1 - chance);
                }
            }
            double size = dot(gradient, gradient);
            first = step == 0 ? size : first;
            if (size <= 1e-7 * first) {
                break;
            }
            add(weights, -1, newtonStep(gradient, curvature));
        }
        return weights;
    }

    /** Solves Hessian times step = gradient, to a tenth. */
    private float[] newtonStep(float[] gradient, float[] curvature) {
        float[] step = new float[gradient.length];
        float[] residual = gradient.clone();
        float[] direction = gradient.clone();
        double left = dot(residual, residual);
        double enough = 1e-2 * left;
        for (int round = 0; round < GRADIENT_STEPS && left > enough; round++) {
            float[] bent = penalised(direction);
            for (int i = 0; i < rows.size(); i++) {
                rows.get(i).addTo(bent, curvature[i] * rows.get(i).logit(direction));
            }
            float length = (float) (left / dot(direction, bent));
            add(step, length, direction);
            add(residual, -length, bent);
            double before = left;
            left = dot(residual, residual);
            float kept = (float) (left / before);
            for (int i = 0; i < direction.length; i++) {
                direction[i] = residual[i] + kept * direction[i];
            }
        }
        return step;
    }

    private float[] penalised(float[] weights) {
        float[] pull = new float[weights.length];
        add(pull, penalty, weights);
        pull[pull.length - 1] = (float) (INTERCEPT_PENALTY * weights[pull.length - 1]);
        return pull;
    }

    static void add(float[] sums, float factor, float[] values) {
        for (int i = 0; i < sums.length; i++) {
            sums[i] += factor * values[i];
        }
    }

    private static double dot(float[] left, float[] right) {
        double sum = 0;
        for (int i = 0; i < left.length; i++) {
            sum += (double) left[i] * right[i];
        }
        return sum;
    }
}
