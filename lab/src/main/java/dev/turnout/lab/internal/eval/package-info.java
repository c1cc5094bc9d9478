/** {@code turnout eval}: the user's tasks, run live on each model alone and on the route. Not public API. */
@NullMarked
package dev.turnout.lab.internal.eval;

import org.jspecify.annotations.NullMarked;
