/** Anthropic Messages. */
@NullMarked
package dev.turnout.wire.internal.protocol.messages;

import org.jspecify.annotations.NullMarked;
