/** A conversation's calls: batches, background results, control and publishing. Not public API. */
@NullMarked
package dev.turnout.delegation.internal.tree;

import org.jspecify.annotations.NullMarked;
