/** {@link dev.turnout.engine.Turnout}, the entrance for plain Java. */
@NullMarked
package dev.turnout.engine;

import org.jspecify.annotations.NullMarked;
