/** The HTTP server. Not public API. */
@NullMarked
package dev.turnout.gateway.internal;

import org.jspecify.annotations.NullMarked;
