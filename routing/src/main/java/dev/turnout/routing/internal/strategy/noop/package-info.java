/** Answers without a model. */
@NullMarked
package dev.turnout.routing.internal.strategy.noop;

import org.jspecify.annotations.NullMarked;
