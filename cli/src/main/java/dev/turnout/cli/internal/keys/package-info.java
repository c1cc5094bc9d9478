/** The commands for keys, credit and usage. Not public API. */
@NullMarked
package dev.turnout.cli.internal.keys;

import org.jspecify.annotations.NullMarked;
