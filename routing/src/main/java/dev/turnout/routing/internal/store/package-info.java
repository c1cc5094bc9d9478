/** Where sessions are remembered between turns. Not public API. */
@NullMarked
package dev.turnout.routing.internal.store;

import org.jspecify.annotations.NullMarked;
