/** {@code serve --record}: live traffic, kept as runs that can be replayed. */
@NullMarked
package dev.turnout.gateway.internal.recorder;

import org.jspecify.annotations.NullMarked;
