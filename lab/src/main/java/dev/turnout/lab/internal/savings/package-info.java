/** Reads the transcripts of coding agents, and reprices their work. */
@NullMarked
package dev.turnout.lab.internal.savings;

import org.jspecify.annotations.NullMarked;
