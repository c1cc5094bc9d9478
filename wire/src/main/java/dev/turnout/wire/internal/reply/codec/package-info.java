/** The parts from which each protocol's reply codec is built. */
@NullMarked
package dev.turnout.wire.internal.reply.codec;

import org.jspecify.annotations.NullMarked;
