/** Runs turns against real providers. Not public API. */
@NullMarked
package dev.turnout.engine.internal;

import org.jspecify.annotations.NullMarked;
