/** The Java half of the Python package. Both halves ship in one wheel, so their protocol is private. */
@NullMarked
package dev.turnout.python.internal;

import org.jspecify.annotations.NullMarked;
