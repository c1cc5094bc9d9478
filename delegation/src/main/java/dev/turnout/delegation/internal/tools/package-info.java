/** What a child agent can do: files, commands, skills and the tools of MCP servers. Not public API. */
@NullMarked
package dev.turnout.delegation.internal.tools;

import org.jspecify.annotations.NullMarked;
