/** Turns activations into each model's chance of success, and stores that as a checkpoint. */
@NullMarked
package dev.turnout.prefill.internal.model;

import org.jspecify.annotations.NullMarked;
