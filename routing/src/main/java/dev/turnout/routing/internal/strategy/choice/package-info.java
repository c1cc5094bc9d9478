/** Routes by a classifier's choice, and keeps it as long as the trigger says. */
@NullMarked
package dev.turnout.routing.internal.strategy.choice;

import org.jspecify.annotations.NullMarked;
