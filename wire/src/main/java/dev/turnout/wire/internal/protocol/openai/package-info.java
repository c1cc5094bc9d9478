/** What OpenAI's two APIs have in common. */
@NullMarked
package dev.turnout.wire.internal.protocol.openai;

import org.jspecify.annotations.NullMarked;
