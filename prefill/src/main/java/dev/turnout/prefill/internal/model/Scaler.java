package dev.turnout.prefill.internal.model;

import java.util.List;

/** Gives each feature a mean of 0 and a deviation of 1. */
final class Scaler {
    private static final double FLAT = 1e-6;

    private final float[] mean;
    private final float[] factor;

    private Scaler(float[] mean, float[] factor) {
        this.mean = mean;
        this.factor = factor;
    }

    static Scaler fit(List<float[]> rows) {
        int width = rows.getFirst().length;
        double[] sums = new double[width];
        double[] squares = new double[width];
        float[] origin = rows.getFirst();
        for (float[] row : rows) {
            for (int i = 0; i < width; i++) {
                double offset = (double) row[i] - origin[i];
                sums[i] += offset / rows.size();
                squares[i] += offset * offset / rows.size();
            }
        }
        Scaler scaler = new Scaler(new float[width], new float[width]);
        for (int i = 0; i < width; i++) {
            double deviation = Math.sqrt(Math.max(0, squares[i] - sums[i] * sums[i]));
            scaler.mean[i] = (float) (origin[i] + sums[i]);
            scaler.factor[i] = deviation < FLAT ? 0 : (float) (1 / deviation);
        }
        return scaler;
    }

    int width() {
        return mean.length;
    }

    float[] apply(float[] row) {
        float[] scaled = new float[row.length];
        for (int i = 0; i < row.length; i++) {
            scaled[i] = (row[i] - mean[i]) * factor[i];
        }
        return scaled;
    }

    void write(Tensors tensors, String name) {
        tensors.put(name + ".mean", mean);
        tensors.put(name + ".factor", factor);
    }

    static Scaler read(Tensors tensors, String name, int width) {
        float[] mean = tensors.row(name + ".mean", width);
        return new Scaler(mean, tensors.row(name + ".factor", mean.length));
    }
}
