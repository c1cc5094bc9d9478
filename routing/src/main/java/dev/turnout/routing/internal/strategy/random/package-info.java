/** Splits traffic by weight. */
@NullMarked
package dev.turnout.routing.internal.strategy.random;

import org.jspecify.annotations.NullMarked;
