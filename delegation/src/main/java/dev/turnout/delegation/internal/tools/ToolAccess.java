package dev.turnout.delegation.internal.tools;

import java.io.IOException;
import java.nio.file.Path;

/**
 * What one agent's tools may do.
 *
 * @param directory its working directory: {@link ToolPolicy#directory}, or a worktree of it
 * @param autoApprove whether commands that need an approval have it
 * @param mcp whether it gets the tools of the MCP servers
 * @param beforeWriting runs before each call that could change a file
 */
public record ToolAccess(
        Path directory, boolean autoApprove, boolean mcp, Toolsets toolsets, BeforeWriting beforeWriting) {
    /** If this fails, the call is not run. */
    public interface BeforeWriting {
        void run() throws IOException;
    }

    /** Every built-in tool, in a directory that holds nothing of the user's. */
    public static ToolAccess inScratchFolder(Path directory, boolean autoApprove) {
        return new ToolAccess(directory, autoApprove, false, Toolsets.ALL, () -> {});
    }
}
