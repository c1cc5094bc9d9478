/** {@code turnout train} and {@code turnout predict}. */
@NullMarked
package dev.turnout.cli.internal.prefill;

import org.jspecify.annotations.NullMarked;
