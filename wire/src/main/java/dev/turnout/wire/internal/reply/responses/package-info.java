/** Replies in OpenAI Responses. */
@NullMarked
package dev.turnout.wire.internal.reply.responses;

import org.jspecify.annotations.NullMarked;
