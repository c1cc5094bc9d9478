package dev.turnout.delegation.internal.sandbox;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.turnout.routing.internal.io.Folders;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One host's temporary folders. A file lock marks them as in use, so that what a killed process left is deleted when
 * the next one starts.
 */
public final class ScratchSpace implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(ScratchSpace.class.getName());
    private static final String LOCK = "lock";

    /** Closing any channel to a file drops the whole process's lock on it, so these are never opened twice. */
    private static final Set<Path> OURS = new HashSet<>();

    private interface Work {
        void run() throws IOException;
    }

    private final Path parent;
    private @Nullable Path folder;
    private @Nullable FileChannel lock;

    public static ScratchSpace in(Path turnoutHome) {
        return new ScratchSpace(turnoutHome.toAbsolutePath().resolve("cache/scratch"));
    }

    private ScratchSpace(Path parent) {
        this.parent = parent;
        try {
            if (Files.isDirectory(parent)) {
                exclusively(this::deleteAbandoned);
            }
        } catch (IOException e) {
            LOG.log(System.Logger.Level.WARNING, "could not clear " + parent + ": " + e);
        }
    }

    /** A new folder that only its owner can enter, by its real path. */
    public synchronized Path newFolder(String prefix) throws IOException {
        if (folder == null) {
            Files.createDirectories(parent);
            exclusively(this::claim);
        }
        return Files.createTempDirectory(Objects.requireNonNull(folder), prefix);
    }

    /** Deletes a folder. One that will not go is left for the next start. */
    public static void discard(Path folder) {
        try {
            Folders.delete(folder);
        } catch (IOException e) {
            LOG.log(System.Logger.Level.WARNING, "could not delete " + folder + ": " + e);
        }
    }

    @Override
    public synchronized void close() {
        Path used = folder;
        FileChannel held = lock;
        folder = null;
        if (used != null && held != null) {
            try (held) {
                discard(used);
            } catch (IOException e) {
                LOG.log(System.Logger.Level.WARNING, "could not unlock " + used + ": " + e);
            }
            synchronized (OURS) {
                OURS.remove(used);
            }
        }
    }

    private void claim() throws IOException {
        Path made = Files.createTempDirectory(parent.toRealPath(), "");
        FileChannel channel = FileChannel.open(made.resolve(LOCK), CREATE, WRITE);
        channel.tryLock();
        lock = channel;
        folder = made;
        OURS.add(made);
    }

    private void deleteAbandoned() throws IOException {
        List<Path> others;
        try (Stream<Path> entries = Files.list(parent.toRealPath())) {
            others = entries.filter(entry -> Files.isDirectory(entry) && !OURS.contains(entry))
                    .toList();
        }
        for (Path other : others) {
            try (FileChannel channel = FileChannel.open(other.resolve(LOCK), CREATE, WRITE)) {
                if (channel.tryLock() != null) {
                    discard(other);
                }
            }
        }
    }

    /** Keeps a folder that has been made but not yet locked from looking abandoned to another process. */
    private void exclusively(Work work) throws IOException {
        synchronized (OURS) {
            try (FileChannel channel = FileChannel.open(parent.resolveSibling("scratch.lock"), CREATE, WRITE)) {
                channel.lock();
                work.run();
            }
        }
    }
}
