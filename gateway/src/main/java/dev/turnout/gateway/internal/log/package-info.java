/** The routing log: one line of JSON for each completed call. */
@NullMarked
package dev.turnout.gateway.internal.log;

import org.jspecify.annotations.NullMarked;
