/** {@code turnout undo}. Not public API. */
@NullMarked
package dev.turnout.cli.internal.undo;

import org.jspecify.annotations.NullMarked;
