/** What a route would have done on recorded runs. {@code docs/replay.md} states the assumptions. Not public API. */
@NullMarked
package dev.turnout.lab.internal.replay;

import org.jspecify.annotations.NullMarked;
