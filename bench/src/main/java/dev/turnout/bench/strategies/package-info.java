/** Measures the strategies in process, without a network. */
@NullMarked
package dev.turnout.bench.strategies;

import org.jspecify.annotations.NullMarked;
