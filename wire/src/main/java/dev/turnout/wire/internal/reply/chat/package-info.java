/** Replies in OpenAI Chat Completions. */
@NullMarked
package dev.turnout.wire.internal.reply.chat;

import org.jspecify.annotations.NullMarked;
