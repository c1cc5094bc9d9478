/** Settings made in code. Public classes use this, so it uses none of them. */
@NullMarked
package dev.turnout.routing.internal.dotted;

import org.jspecify.annotations.NullMarked;
