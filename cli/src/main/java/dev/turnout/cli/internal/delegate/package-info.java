/** {@code turnout delegate}, and what other commands that run agents share with it. Not public API. */
@NullMarked
package dev.turnout.cli.internal.delegate;

import org.jspecify.annotations.NullMarked;
