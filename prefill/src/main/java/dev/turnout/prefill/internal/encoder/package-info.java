/** Turns a prompt into activations: models on ONNX Runtime, their download, and embeddings endpoints. */
@NullMarked
package dev.turnout.prefill.internal.encoder;

import org.jspecify.annotations.NullMarked;
