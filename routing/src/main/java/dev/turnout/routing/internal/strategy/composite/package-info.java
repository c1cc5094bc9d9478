/** A judge sets the tier from which a stage router starts. */
@NullMarked
package dev.turnout.routing.internal.strategy.composite;

import org.jspecify.annotations.NullMarked;
