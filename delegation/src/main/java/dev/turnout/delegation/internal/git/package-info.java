/** Runs git on the user's behalf, in folders that an agent may have written to. Not public API. */
@NullMarked
package dev.turnout.delegation.internal.git;

import org.jspecify.annotations.NullMarked;
