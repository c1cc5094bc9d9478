/** How sure a figure measured on some tasks is. Not public API. */
@NullMarked
package dev.turnout.lab.internal.stats;

import org.jspecify.annotations.NullMarked;
