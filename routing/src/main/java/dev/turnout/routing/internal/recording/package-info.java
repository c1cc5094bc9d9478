/** The recorded-run format, which {@code docs/replay.md} describes. Not public API. */
@NullMarked
package dev.turnout.routing.internal.recording;

import org.jspecify.annotations.NullMarked;
