/** The terminal chat. Not public API. */
@NullMarked
package dev.turnout.cli.internal.chat;

import org.jspecify.annotations.NullMarked;
