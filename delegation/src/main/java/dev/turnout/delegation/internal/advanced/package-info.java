/** The bundled plugin advanced-delegation. Not public API. */
@NullMarked
package dev.turnout.delegation.internal.advanced;

import org.jspecify.annotations.NullMarked;
