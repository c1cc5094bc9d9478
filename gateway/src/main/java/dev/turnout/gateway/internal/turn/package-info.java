/** The endpoints that call models. Not public API. */
@NullMarked
package dev.turnout.gateway.internal.turn;

import org.jspecify.annotations.NullMarked;
