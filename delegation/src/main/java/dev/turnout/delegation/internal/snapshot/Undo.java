package dev.turnout.delegation.internal.snapshot;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.turnout.delegation.internal.sandbox.ScratchSpace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The reverting of what changed in one working tree during one call. Making one changes nothing. */
public final class Undo implements AutoCloseable {
    private static final Duration LONGEST_SILENCE = Checkpoint.HEARTBEAT.multipliedBy(10);

    private final SnapshotArchive archive;
    private final CheckpointRecord record;
    private final Path root;
    private final Path staging;
    private final Merge merge;
    private final List<String> later = new ArrayList<>();

    /** {@code staging} is an empty folder, which goes when this is closed. */
    public Undo(SnapshotArchive archive, CheckpointRecord record, Path staging) throws IOException {
        this.archive = archive;
        this.record = record;
        this.root = Path.of(record.root());
        this.staging = staging;
        if (!Files.isDirectory(root)) {
            throw new IOException(root + " is gone; make the folder again, or move it back");
        }
        ObjectStore store = archive.store(root);
        Snapshot after = record.after();
        List<FileChange> changes = after == null ? changesBeforeKill(store) : store.changes(record.before(), after);
        this.merge = new Merge(
                changes.stream().map(FileChange::reversed).toList(),
                record.before().ownerOnly(),
                root,
                store,
                staging);
    }

    /** The records of a call, or of the last one that changed anything in or around a directory. */
    public static List<CheckpointRecord> find(SnapshotArchive archive, @Nullable String id, Path directory)
            throws IOException {
        List<CheckpointRecord> records = archive.records();
        if (id != null) {
            return records.stream()
                    .filter(record -> record.id().equalsIgnoreCase(id))
                    .toList();
        }
        Path here = directory.toRealPath();
        return records.stream()
                .filter(record -> !record.changedNothing() && here.startsWith(record.root()))
                .limit(1)
                .toList();
    }

    public CheckpointRecord record() {
        return record;
    }

    public List<Merge.Step> steps() {
        return merge.steps();
    }

    /** The files that have been edited since in a way that would be lost, and so stay as they are. */
    public List<String> leftAlone() {
        return Stream.concat(merge.conflicts().stream(), later.stream())
                .sorted()
                .toList();
    }

    /** Reverts the files as a call of its own, with this id. False if they have changed since the steps were listed. */
    public boolean apply(String id, Consumer<String> warnings) throws IOException {
        try (Checkpoint checkpoint = new Checkpoint(archive, id, warnings)) {
            checkpoint.describe("The undoing of " + record.id());
            checkpoint.cover(root);
            return merge.apply();
        }
    }

    @Override
    public void close() {
        ScratchSpace.discard(staging);
    }

    /** A killed call has no last snapshot. What was written after its last sign of life is someone else's. */
    private List<FileChange> changesBeforeKill(ObjectStore store) throws IOException {
        Instant lastSeen = archive.lastSeen(record);
        if (lastSeen.plus(LONGEST_SILENCE).isAfter(archive.now())
                && ProcessHandle.of(record.process()).isPresent()) {
            throw new IOException(record.id() + " is still running; stop it, or wait for it to end");
        }
        Instant end = lastSeen.plus(Checkpoint.HEARTBEAT.multipliedBy(2));
        List<FileChange> changes = new ArrayList<>();
        for (FileChange change : store.changes(record.before(), archive.captureUnfinished(record))) {
            if (change.to().exists()
                    && Files.getLastModifiedTime(root.resolve(change.path()), NOFOLLOW_LINKS)
                            .toInstant()
                            .isAfter(end)) {
                later.add(change.path());
            } else {
                changes.add(change);
            }
        }
        return changes;
    }
}
