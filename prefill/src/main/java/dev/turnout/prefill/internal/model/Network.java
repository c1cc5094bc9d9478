package dev.turnout.prefill.internal.model;

import java.util.List;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;

/** One hidden layer with ReLU, and a head for each model. A batch has one example a row. */
record Network(FMatrixRMaj trunk, FMatrixRMaj trunkBias, FMatrixRMaj heads, FMatrixRMaj headBias) {
    List<FMatrixRMaj> parameters() {
        return List.of(trunk, trunkBias, heads, headBias);
    }

    Network copy() {
        return new Network(trunk.copy(), trunkBias.copy(), heads.copy(), headBias.copy());
    }

    float[] logits(float[] input) {
        return output(hidden(FMatrixRMaj.wrap(1, input.length, input))).data;
    }

    FMatrixRMaj hidden(FMatrixRMaj batch) {
        FMatrixRMaj hidden = affine(batch, trunk, trunkBias);
        for (int i = 0; i < hidden.data.length; i++) {
            hidden.data[i] = Math.max(0, hidden.data[i]);
        }
        return hidden;
    }

    FMatrixRMaj output(FMatrixRMaj hidden) {
        return affine(hidden, heads, headBias);
    }

    private static FMatrixRMaj affine(FMatrixRMaj batch, FMatrixRMaj weights, FMatrixRMaj bias) {
        FMatrixRMaj result = new FMatrixRMaj(batch.numRows, bias.numCols);
        for (int row = 0; row < batch.numRows; row++) {
            System.arraycopy(bias.data, 0, result.data, row * bias.numCols, bias.numCols);
        }
        CommonOps_FDRM.multAdd(batch, weights, result);
        return result;
    }

    void write(Tensors tensors, String name) {
        tensors.put(name + ".trunk.weight", trunk);
        tensors.put(name + ".trunk.bias", trunkBias);
        tensors.put(name + ".heads.weight", heads);
        tensors.put(name + ".heads.bias", headBias);
    }

    static Network read(Tensors tensors, String name, int inputs, int models) {
        FMatrixRMaj trunk = tensors.matrix(name + ".trunk.weight", inputs, Tensors.ANY);
        return new Network(
                trunk,
                tensors.matrix(name + ".trunk.bias", 1, trunk.numCols),
                tensors.matrix(name + ".heads.weight", trunk.numCols, models),
                tensors.matrix(name + ".heads.bias", 1, models));
    }
}
