/** Google's Gemini API, which providers may speak and clients may not. */
@NullMarked
package dev.turnout.wire.internal.protocol.gemini;

import org.jspecify.annotations.NullMarked;
