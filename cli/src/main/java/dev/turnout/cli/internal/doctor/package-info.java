/** {@code turnout doctor}. Not public API. */
@NullMarked
package dev.turnout.cli.internal.doctor;

import org.jspecify.annotations.NullMarked;
