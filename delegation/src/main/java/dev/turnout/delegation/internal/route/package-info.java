/** Turns a task into a route that the engine can run, or a refusal. Not public API. */
@NullMarked
package dev.turnout.delegation.internal.route;

import org.jspecify.annotations.NullMarked;
