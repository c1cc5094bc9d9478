package dev.turnout.delegation.internal.tools;

import dev.turnout.delegation.internal.sandbox.PrivateCopy;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What one agent's tools may do.
 *
 * @param directory its working directory: {@link ToolPolicy#directory}, or a worktree of it
 * @param autoApprove whether commands that need an approval have it
 * @param mcp whether it gets the tools of the MCP servers
 * @param copy a copy of a folder that holds the directory, if the tools are to work there instead
 */
public record ToolAccess(
        Path directory,
        boolean autoApprove,
        boolean mcp,
        Toolsets toolsets,
        Writes writes,
        @Nullable PrivateCopy copy) {
    /** Hears of an agent's writing. */
    public interface Writes {
        /** Runs before each call that could change a file. If this fails, the call is not run. */
        void before(String tool) throws IOException;

        /** A file tool has written to this real path. */
        default void wrote(Path file) {}
    }

    /** Every built-in tool, in a directory that holds nothing of the user's. */
    public static ToolAccess inScratchFolder(Path directory, boolean autoApprove) {
        return new ToolAccess(directory, autoApprove, false, Toolsets.ALL, tool -> {}, null);
    }

    /** MCP servers would work on the user's own files, so there are none. The directory is a real path. */
    public static ToolAccess inCopy(PrivateCopy copy, Path directory, boolean autoApprove, Toolsets toolsets) {
        return new ToolAccess(directory, autoApprove, false, toolsets, tool -> {}, copy);
    }
}
