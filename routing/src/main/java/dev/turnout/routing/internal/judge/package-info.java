/** Asks a model for a verdict on a conversation, and reads it. */
@NullMarked
package dev.turnout.routing.internal.judge;

import org.jspecify.annotations.NullMarked;
