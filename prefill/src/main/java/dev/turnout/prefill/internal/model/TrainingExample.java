package dev.turnout.prefill.internal.model;

import dev.turnout.prefill.internal.encoder.Activations;
import java.util.List;

/**
 * One task to learn from.
 *
 * @param scores each model's, from 0 to 1; NaN where it has none
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and read in the inner loops.
public record TrainingExample(String prompt, Activations activations, float[] scores) {
    /** One model's score on each example. */
    static float[] scoresOf(List<TrainingExample> examples, int model) {
        float[] column = new float[examples.size()];
        for (int i = 0; i < column.length; i++) {
            column[i] = examples.get(i).scores()[model];
        }
        return column;
    }
}
