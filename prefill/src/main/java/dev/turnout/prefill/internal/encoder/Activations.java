package dev.turnout.prefill.internal.encoder;

import java.io.IOException;
import java.util.List;

/** One prompt's vector from each of the chosen layers, all equally wide. */
public record Activations(List<float[]> layers) {
    public int width() {
        return layers.getFirst().length;
    }

    /** The layers at these places. */
    public Activations only(List<Integer> places) {
        return new Activations(places.stream().map(layers::get).toList());
    }

    /** An encoder's output, unless it overflowed. */
    static Activations checked(List<float[]> layers) throws IOException {
        for (float[] layer : layers) {
            for (float value : layer) {
                if (!Float.isFinite(value)) {
                    throw new IOException("the encoder gave a value that is not a finite number");
                }
            }
        }
        return new Activations(layers);
    }
}
