/** Runs one turn for any host: the gateway, an integration or a replay. Not public API. */
@NullMarked
package dev.turnout.routing.internal.turn;

import org.jspecify.annotations.NullMarked;
