/** {@code turnout init}. Not public API. */
@NullMarked
package dev.turnout.cli.internal.init;

import org.jspecify.annotations.NullMarked;
