/** Learns a checkpoint from recorded outcomes, and says how good it is. */
@NullMarked
package dev.turnout.prefill.internal.train;

import org.jspecify.annotations.NullMarked;
