/** The arguments of a call, read and checked. Not public API. */
@NullMarked
package dev.turnout.delegation.internal.task;

import org.jspecify.annotations.NullMarked;
