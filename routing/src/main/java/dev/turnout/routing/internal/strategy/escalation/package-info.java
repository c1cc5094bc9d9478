/** The weak model answers until a judge sees it struggle. */
@NullMarked
package dev.turnout.routing.internal.strategy.escalation;

import org.jspecify.annotations.NullMarked;
