/** Carries a request from one format to another, through the neutral conversation. */
@NullMarked
package dev.turnout.wire.internal.request.translate;

import org.jspecify.annotations.NullMarked;
