/** {@code turnout savings}. */
@NullMarked
package dev.turnout.cli.internal.savings;

import org.jspecify.annotations.NullMarked;
