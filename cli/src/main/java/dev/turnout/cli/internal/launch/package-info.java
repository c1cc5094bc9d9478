/** {@code turnout launch}: starts a coding agent against a running gateway. Not public API. */
@NullMarked
package dev.turnout.cli.internal.launch;

import org.jspecify.annotations.NullMarked;
