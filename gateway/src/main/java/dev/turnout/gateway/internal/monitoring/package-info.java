/** Statistics, metrics and the routing log, under Switchyard's names. All are fed by the engine's finished turns. */
@NullMarked
package dev.turnout.gateway.internal.monitoring;

import org.jspecify.annotations.NullMarked;
