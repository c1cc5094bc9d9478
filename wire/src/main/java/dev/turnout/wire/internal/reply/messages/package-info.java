/** Replies in Anthropic Messages. */
@NullMarked
package dev.turnout.wire.internal.reply.messages;

import org.jspecify.annotations.NullMarked;
