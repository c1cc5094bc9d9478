/** Where prices come from, and what a call costs. Not public API. */
@NullMarked
package dev.turnout.routing.internal.price;

import org.jspecify.annotations.NullMarked;
