/** Confines commands with bubblewrap. Not public API. */
@NullMarked
package dev.turnout.delegation.internal.sandbox;

import org.jspecify.annotations.NullMarked;
