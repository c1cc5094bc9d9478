/** Ranks models and ladders by their runs on the same tasks. */
@NullMarked
package dev.turnout.lab.internal.rank;

import org.jspecify.annotations.NullMarked;
