/** What an agent's latest tool calls and results show, read without a model. */
@NullMarked
package dev.turnout.routing.internal.signals;

import org.jspecify.annotations.NullMarked;
