/** One target answers everything. */
@NullMarked
package dev.turnout.routing.internal.strategy.passthrough;

import org.jspecify.annotations.NullMarked;
