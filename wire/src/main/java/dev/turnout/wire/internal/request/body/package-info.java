/** Edits a body that is already in the provider's format, whether the client or a translation wrote it. */
@NullMarked
package dev.turnout.wire.internal.request.body;

import org.jspecify.annotations.NullMarked;
