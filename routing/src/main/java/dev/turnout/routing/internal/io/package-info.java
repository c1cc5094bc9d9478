/** Reading and writing files. */
@NullMarked
package dev.turnout.routing.internal.io;

import org.jspecify.annotations.NullMarked;
