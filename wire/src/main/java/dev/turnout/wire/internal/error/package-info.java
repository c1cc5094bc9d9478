/** Errors as providers report them, and as clients are told of them. */
@NullMarked
package dev.turnout.wire.internal.error;

import org.jspecify.annotations.NullMarked;
