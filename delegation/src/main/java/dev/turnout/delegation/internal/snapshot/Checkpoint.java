package dev.turnout.delegation.internal.snapshot;

import dev.turnout.engine.internal.Uninterrupted;
import dev.turnout.wire.internal.Texts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/**
 * The snapshots that make one call undoable: one before its first write to a working tree, and one at its end. A call
 * that only reads takes none. Safe to share between threads.
 */
public final class Checkpoint implements AutoCloseable {
    /** How often a running call notes that it is alive, which dates its end if it is killed. */
    static final Duration HEARTBEAT = Duration.ofSeconds(1);

    private final SnapshotArchive archive;
    private final String id;

    private final Consumer<String> warnings;
    private final Lock lock = new ReentrantLock();
    private final Set<Path> considered = new HashSet<>();
    private final Map<Path, CheckpointRecord> begun = new ConcurrentHashMap<>();
    private final CountDownLatch closed = new CountDownLatch(1);
    private volatile String title = "";
    private volatile boolean changed;

    public Checkpoint(SnapshotArchive archive, String id, Consumer<String> warnings) {
        this.archive = archive;
        this.id = id;

        this.warnings = warnings;
    }

    /** Says what the call is for, to whoever wants to undo it. */
    public void describe(String text) {
        title = Texts.line(text, 100);
    }

    /** Call before an agent can write in a directory. Outside git it does nothing. */
    public void beforeWriting(Path directory) throws IOException {
        Optional<Path> tree = Files.isDirectory(directory) ? SnapshotArchive.treeOf(directory) : Optional.empty();
        if (tree.isPresent()) {
            cover(tree.get());
        }
    }

    /** Takes the first snapshot of the folder with this real path, unless that has been done. */
    public void cover(Path root) throws IOException {
        lock.lock();
        try {
            if (!considered.contains(root) && closed.getCount() > 0) {
                begin(root);
                considered.add(root);
            }
        } catch (IOException e) {
            throw new IOException(
                    "no snapshot of " + root + " could be taken, so nothing may write there: " + e.getMessage(), e);
        } finally {
            lock.unlock();
        }
    }

    /** Whether any file has changed. It is known once this is closed. */
    public boolean changedFiles() {
        return changed;
    }

    @Override
    public void close() {
        Uninterrupted.run(() -> {
            lock.lock();
            try {
                begun.values().forEach(this::end);
                begun.clear();
                closed.countDown();
            } finally {
                lock.unlock();
            }
        });
    }

    private void begin(Path root) throws IOException {
        if (!archive.git(root).installed()) {
            warnings.accept("git is not on the PATH, so `turnout undo` will not cover " + root + "; install git");
            return;
        }
        CheckpointRecord record = archive.begin(id, title, root);
        Set<String> skipped = record.before().skipped();
        if (!skipped.isEmpty()) {
            warnings.accept("`turnout undo` will not cover files that are too large or unreadable: "
                    + skipped.iterator().next() + (skipped.size() > 1 ? " and " + (skipped.size() - 1) + " more" : ""));
        }
        if (begun.isEmpty()) {
            Thread.startVirtualThread(this::beat);
        }
        begun.put(root, record);
    }

    private void end(CheckpointRecord record) {
        try {
            if (!archive.end(record).changedNothing()) {
                changed = true;
            }
        } catch (IOException e) {
            warnings.accept("could not note what changed in " + record.root() + ": " + e.getMessage());
        }
    }

    private void beat() {
        try {
            while (!closed.await(HEARTBEAT.toMillis(), TimeUnit.MILLISECONDS)) {
                for (CheckpointRecord record : begun.values()) {
                    archive.touch(record);
                }
            }
        } catch (IOException | InterruptedException e) {
            // The record is gone, and the end of the call will say so.
        }
    }
}
