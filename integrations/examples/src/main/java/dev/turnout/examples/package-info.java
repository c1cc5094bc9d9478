/** One short program for each integration. */
@NullMarked
package dev.turnout.examples;

import org.jspecify.annotations.NullMarked;
