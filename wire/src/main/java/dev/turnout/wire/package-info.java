/** A conversation and its reply, the same whichever API they travelled in. */
@NullMarked
package dev.turnout.wire;

import org.jspecify.annotations.NullMarked;
