/** OpenAI Responses. */
@NullMarked
package dev.turnout.wire.internal.protocol.responses;

import org.jspecify.annotations.NullMarked;
