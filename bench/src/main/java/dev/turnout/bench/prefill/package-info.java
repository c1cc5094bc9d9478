/** Measures the prefill router's training and its decisions. */
@NullMarked
package dev.turnout.bench.prefill;

import org.jspecify.annotations.NullMarked;
