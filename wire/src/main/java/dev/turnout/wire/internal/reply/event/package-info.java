/** The neutral stream events, and what each format's codec implements. */
@NullMarked
package dev.turnout.wire.internal.reply.event;

import org.jspecify.annotations.NullMarked;
