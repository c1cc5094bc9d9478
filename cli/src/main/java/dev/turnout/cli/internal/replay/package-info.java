/** {@code turnout replay}. Not public API. */
@NullMarked
package dev.turnout.cli.internal.replay;

import org.jspecify.annotations.NullMarked;
