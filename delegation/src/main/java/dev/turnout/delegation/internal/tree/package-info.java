/** Calls, the children that they start, and how both are watched and stopped. Not public API. */
@NullMarked
package dev.turnout.delegation.internal.tree;

import org.jspecify.annotations.NullMarked;
