/** What the commands share. Not public API. */
@NullMarked
package dev.turnout.cli.internal.common;

import org.jspecify.annotations.NullMarked;
