/** Prometheus metrics: Switchyard's under its names, and Turnout's on cost. */
@NullMarked
package dev.turnout.gateway.internal.metrics;

import org.jspecify.annotations.NullMarked;
