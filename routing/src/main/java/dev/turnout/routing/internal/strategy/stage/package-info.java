/** Routes by what the latest tool calls and results show. */
@NullMarked
package dev.turnout.routing.internal.strategy.stage;

import org.jspecify.annotations.NullMarked;
