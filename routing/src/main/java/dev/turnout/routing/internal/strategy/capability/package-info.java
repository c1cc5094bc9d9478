/** A judge estimates whether the weak model can do the task. */
@NullMarked
package dev.turnout.routing.internal.strategy.capability;

import org.jspecify.annotations.NullMarked;
