package dev.turnout.delegation.internal.snapshot;

/** How one path differs between two snapshots. */
public record FileChange(String path, Blob from, Blob to) {
    public FileChange reversed() {
        return new FileChange(path, to, from);
    }
}
