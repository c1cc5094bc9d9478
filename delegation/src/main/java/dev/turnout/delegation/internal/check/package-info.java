/** Checks a task's work in private copies of the user's files, and lands what passes. Not public API. */
@NullMarked
package dev.turnout.delegation.internal.check;

import org.jspecify.annotations.NullMarked;
