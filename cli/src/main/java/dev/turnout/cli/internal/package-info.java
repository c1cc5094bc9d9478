/** The {@code turnout} command. Not public API. */
@NullMarked
package dev.turnout.cli.internal;

import org.jspecify.annotations.NullMarked;
