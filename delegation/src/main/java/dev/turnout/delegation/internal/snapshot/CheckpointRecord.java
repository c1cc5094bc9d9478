package dev.turnout.delegation.internal.snapshot;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What is stored of one call in one working tree.
 *
 * @param title what the call was for, in a few words
 * @param process the one that made it
 * @param after null until the call has ended, and for good if its process was killed
 */
public record CheckpointRecord(
        int version,
        String id,
        String title,
        String root,
        Instant started,
        long process,
        Snapshot before,
        @Nullable Snapshot after) {
    static final int VERSION = 1;

    CheckpointRecord endedWith(Snapshot snapshot) {
        return new CheckpointRecord(version, id, title, root, started, process, before, snapshot);
    }

    public boolean changedNothing() {
        return after != null && after.tree().equals(before.tree());
    }
}
