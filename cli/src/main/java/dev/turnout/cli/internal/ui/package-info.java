/** {@code turnout ui}. Not public API. */
@NullMarked
package dev.turnout.cli.internal.ui;

import org.jspecify.annotations.NullMarked;
