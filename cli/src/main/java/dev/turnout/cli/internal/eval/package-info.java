/** {@code turnout eval}. Not public API. */
@NullMarked
package dev.turnout.cli.internal.eval;

import org.jspecify.annotations.NullMarked;
