/** The statistics of this process, and of one session. */
@NullMarked
package dev.turnout.gateway.internal.stats;

import org.jspecify.annotations.NullMarked;
