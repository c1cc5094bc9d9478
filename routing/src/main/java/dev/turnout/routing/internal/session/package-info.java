/** Which conversation a request belongs to, and what is remembered of it. Not public API. */
@NullMarked
package dev.turnout.routing.internal.session;

import org.jspecify.annotations.NullMarked;
