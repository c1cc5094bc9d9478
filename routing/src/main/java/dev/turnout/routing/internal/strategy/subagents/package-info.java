/** Gives delegated work a policy of its own. */
@NullMarked
package dev.turnout.routing.internal.strategy.subagents;

import org.jspecify.annotations.NullMarked;
