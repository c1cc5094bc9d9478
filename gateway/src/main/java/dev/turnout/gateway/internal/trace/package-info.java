/** OpenTelemetry traces. None of the library is loaded unless they are asked for. */
@NullMarked
package dev.turnout.gateway.internal.trace;

import org.jspecify.annotations.NullMarked;
