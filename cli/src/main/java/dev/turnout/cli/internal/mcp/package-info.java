/** {@code turnout mcp}. Not public API. */
@NullMarked
package dev.turnout.cli.internal.mcp;

import org.jspecify.annotations.NullMarked;
