/** Offers {@code delegate_task} to MCP clients. Not public API. */
@NullMarked
package dev.turnout.delegation.internal.mcp;

import org.jspecify.annotations.NullMarked;
