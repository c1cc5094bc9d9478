package dev.turnout.prefill.internal.encoder;

import java.io.IOException;
import java.util.List;

/** Reads prompts. Safe for several threads at once. */
public interface Encoder {
    /** Everything that decides the activations, so that a checkpoint can ask for the same ones again. */
    EncodingSpec recipe();

    /** Equal for two encoders when one's activations of this layer may stand in for the other's. */
    default String key(int layer) {
        return recipe().key(layer);
    }

    /** The activations of each prompt, in order. They do not depend on the other prompts in the list. */
    List<Activations> encode(List<String> prompts) throws IOException;
}
