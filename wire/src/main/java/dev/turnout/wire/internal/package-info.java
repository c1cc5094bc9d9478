/** What the request and reply codecs share. Not public API. */
@NullMarked
package dev.turnout.wire.internal;

import org.jspecify.annotations.NullMarked;
