package dev.turnout.delegation.internal.snapshot;

import java.util.Set;

/**
 * The files of a working tree at one moment, byte for byte.
 *
 * @param tree a git tree in an {@link ObjectStore}
 * @param ignored the files, and the folders with a final slash, that git ignores or that are off limits
 * @param skipped the files that were too large, or could not be read
 * @param ownerOnly the files that others may not read, which a git tree cannot say
 */
public record Snapshot(String tree, Set<String> ignored, Set<String> skipped, Set<String> ownerOnly) {
    /** Whether it knows what was at a path, which may be nothing. */
    public boolean covers(String path) {
        for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
            if (ignored.contains(path.substring(0, slash + 1))) {
                return false;
            }
        }
        return !ignored.contains(path) && !skipped.contains(path);
    }
}
