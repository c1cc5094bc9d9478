/** The loop of model turns and tool calls that every agent of ours runs. Not public API. */
@NullMarked
package dev.turnout.delegation.internal.agent;

import org.jspecify.annotations.NullMarked;
