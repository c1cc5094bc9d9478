/** {@code turnout serve}. Not public API. */
@NullMarked
package dev.turnout.cli.internal.serve;

import org.jspecify.annotations.NullMarked;
