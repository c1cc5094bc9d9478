/** The {@link dev.turnout.routing.Router} interface, what a router sees, and the receipt. */
@NullMarked
package dev.turnout.routing;

import org.jspecify.annotations.NullMarked;
