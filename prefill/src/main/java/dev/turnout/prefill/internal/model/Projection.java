package dev.turnout.prefill.internal.model;

import dev.turnout.prefill.internal.encoder.Activations;
import dev.turnout.routing.ConfigException;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;
import org.ejml.dense.row.NormOps_FDRM;
import org.ejml.dense.row.RandomMatrices_FDRM;
import org.ejml.dense.row.factory.DecompositionFactory_FDRM;
import org.ejml.interfaces.decomposition.QRDecomposition;

/** Standardises each layer, averages them, standardises again, and keeps the principal components. */
final class Projection {
    private static final int COMPONENTS = 128;
    private static final int ITERATIONS = 4;

    private final List<Scaler> layers;
    private final Scaler pooled;
    private final FMatrixRMaj components;

    private Projection(List<Scaler> layers, Scaler pooled, FMatrixRMaj components) {
        this.layers = layers;
        this.pooled = pooled;
        this.components = components;
    }

    static Projection fit(List<Activations> all, Random random) {
        List<Scaler> layers = IntStream.range(0, all.getFirst().layers().size())
                .mapToObj(layer -> Scaler.fit(
                        all.stream().map(one -> one.layers().get(layer)).toList()))
                .toList();
        List<float[]> averages = all.stream().map(one -> average(layers, one)).toList();
        Scaler pooled = Scaler.fit(averages);
        FMatrixRMaj data = new FMatrixRMaj(averages.stream().map(pooled::apply).toArray(float[][]::new));
        return new Projection(layers, pooled, principal(data, random));
    }

    /**
     * Subspace iteration, whose time grows with the encoder's width and not with its cube. The components keep their
     * relative sizes, so that the network leans on the larger ones; together they have a mean square of 1.
     */
    private static FMatrixRMaj principal(FMatrixRMaj data, Random random) {
        int count = Math.min(COMPONENTS, Math.min(data.numRows, data.numCols));
        FMatrixRMaj basis = RandomMatrices_FDRM.rectangle(data.numCols, count, -1, 1, random);
        QRDecomposition<FMatrixRMaj> qr = DecompositionFactory_FDRM.qr(data.numCols, count);
        for (int i = 0; i < ITERATIONS; i++) {
            // It reports a lack of rank as failure, and Q is orthonormal all the same.
            qr.decompose(CommonOps_FDRM.multTransA(data, CommonOps_FDRM.mult(data, basis, null), null));
            basis = qr.getQ(null, true);
        }
        float size = NormOps_FDRM.normF(CommonOps_FDRM.mult(data, basis, null));
        CommonOps_FDRM.scale(size > 0 ? (float) Math.sqrt((double) data.numRows * count) / size : 0, basis);
        return basis;
    }

    int size() {
        return components.numCols;
    }

    float[] apply(Activations activations) {
        if (activations.width() != pooled.width()) {
            throw new ConfigException(
                    "the checkpoint was trained on vectors of " + pooled.width() + " numbers, and this encoder gives "
                            + activations.width() + "; use the one that it was trained with");
        }
        float[] row = pooled.apply(average(layers, activations));
        return CommonOps_FDRM.mult(FMatrixRMaj.wrap(1, row.length, row), components, null).data;
    }

    private static float[] average(List<Scaler> layers, Activations activations) {
        float[] average = new float[activations.width()];
        for (int i = 0; i < layers.size(); i++) {
            Logistic.add(
                    average,
                    1f / layers.size(),
                    layers.get(i).apply(activations.layers().get(i)));
        }
        return average;
    }

    void write(Tensors tensors) {
        for (int i = 0; i < layers.size(); i++) {
            layers.get(i).write(tensors, "layers." + i);
        }
        pooled.write(tensors, "pooled");
        tensors.put("components", components);
    }

    static Projection read(Tensors tensors, int layers) {
        Scaler pooled = Scaler.read(tensors, "pooled", Tensors.ANY);
        return new Projection(
                IntStream.range(0, layers)
                        .mapToObj(i -> Scaler.read(tensors, "layers." + i, pooled.width()))
                        .toList(),
                pooled,
                tensors.matrix("components", pooled.width(), Tensors.ANY));
    }
}
