/** The route type {@code prefill_router}. */
@NullMarked
package dev.turnout.prefill.internal.route;

import org.jspecify.annotations.NullMarked;
