/** Replays the strategies on public recorded runs. */
@NullMarked
package dev.turnout.bench.evidence;

import org.jspecify.annotations.NullMarked;
