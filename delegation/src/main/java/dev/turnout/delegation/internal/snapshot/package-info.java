/** Snapshots of a working tree, and the merging and undoing of changes between them. Not public API. */
@NullMarked
package dev.turnout.delegation.internal.snapshot;

import org.jspecify.annotations.NullMarked;
