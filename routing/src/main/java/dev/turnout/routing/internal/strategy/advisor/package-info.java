/** A stronger model reviews the executor's turn before the client sees it. */
@NullMarked
package dev.turnout.routing.internal.strategy.advisor;

import org.jspecify.annotations.NullMarked;
