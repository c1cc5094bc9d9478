/** {@code turnout run}. Not public API. */
@NullMarked
package dev.turnout.cli.internal.run;

import org.jspecify.annotations.NullMarked;
