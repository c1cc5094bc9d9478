/** The parts from which each protocol's request codec is built. */
@NullMarked
package dev.turnout.wire.internal.request.codec;

import org.jspecify.annotations.NullMarked;
