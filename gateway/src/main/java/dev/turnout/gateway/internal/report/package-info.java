/** Reads a finished turn in Switchyard's terms, for statistics, metrics and logs. */
@NullMarked
package dev.turnout.gateway.internal.report;

import org.jspecify.annotations.NullMarked;
