/** What every endpoint shares: the request, its caller, and errors. Not public API. */
@NullMarked
package dev.turnout.gateway.internal.http;

import org.jspecify.annotations.NullMarked;
