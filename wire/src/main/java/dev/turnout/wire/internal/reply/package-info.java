/** Carries a provider's reply or error to a client, in any pair of formats. Not public API. */
@NullMarked
package dev.turnout.wire.internal.reply;

import org.jspecify.annotations.NullMarked;
