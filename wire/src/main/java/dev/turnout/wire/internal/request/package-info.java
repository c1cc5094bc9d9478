/** Reads a client's request and builds the one that a provider is sent. Not public API. */
@NullMarked
package dev.turnout.wire.internal.request;

import org.jspecify.annotations.NullMarked;
