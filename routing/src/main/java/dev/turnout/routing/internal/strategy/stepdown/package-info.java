/** Weighs a move to a cheaper model against the prompt cache that it gives up. */
@NullMarked
package dev.turnout.routing.internal.strategy.stepdown;

import org.jspecify.annotations.NullMarked;
