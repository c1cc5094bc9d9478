/** The capable model plans, and the efficient one carries the plan out. */
@NullMarked
package dev.turnout.routing.internal.strategy.plan;

import org.jspecify.annotations.NullMarked;
