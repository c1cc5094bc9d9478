/** OpenAI Chat Completions. */
@NullMarked
package dev.turnout.wire.internal.protocol.chat;

import org.jspecify.annotations.NullMarked;
