package dev.turnout.delegation.internal.snapshot;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.turnout.delegation.internal.git.Git;
import dev.turnout.delegation.internal.git.Repository;
import dev.turnout.delegation.internal.git.TrustedPrograms;
import dev.turnout.routing.internal.io.AtomicFiles;
import dev.turnout.routing.internal.io.Folders;
import dev.turnout.wire.internal.Digest;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import tools.jackson.core.JacksonException;

/** The snapshots under Turnout's home. Each working tree has a folder there, with an object store and a record per call. */
public final class SnapshotArchive {
    private static final Duration KEPT = Duration.ofDays(7);

    /** Deleting old content rewrites a whole store, so what has expired is left to gather for this long. */
    private static final Duration GATHERED = Duration.ofDays(1);

    /** A file lock keeps other processes out, but throws at another thread of this one. */
    private static final Lock THREADS = new ReentrantLock();

    private interface Work<T> {
        T run() throws IOException;
    }

    private final Path folder;
    private final Map<String, String> environment;
    private final List<Path> hidden;
    private final InstantSource clock;

    /** {@code hidden} is what no snapshot may hold. */
    public SnapshotArchive(Path home, Map<String, String> environment, List<Path> hidden, InstantSource clock) {
        this.folder = home.toAbsolutePath().resolve("snapshots");
        this.environment = environment;
        this.hidden = hidden;
        this.clock = clock;
    }

    /** The top of the git working tree that a directory is in. A child's own worktree counts as the tree around it. */
    public static Optional<Path> treeOf(Path directory) throws IOException {
        return Repository.topOf(directory.toRealPath())
                .flatMap(top -> top.resolveSibling("").endsWith(Repository.WORKTREES)
                        ? Repository.topOf(top.resolveSibling("")).or(() -> Optional.of(top))
                        : Optional.of(top));
    }

    /** The calls of the last seven days, newest first. */
    public List<CheckpointRecord> records() throws IOException {
        List<CheckpointRecord> records = new ArrayList<>();
        for (Path tree : entries(folder, "*")) {
            for (Path file : entries(tree, "*.json")) {
                if (!isOlder(file, KEPT)) {
                    records.add(read(file));
                }
            }
        }
        records.sort(Comparator.comparing(CheckpointRecord::started).reversed());
        return records;
    }

    /** Deletes what has expired. */
    public void prune() throws IOException {
        for (Path tree : entries(folder, "*")) {
            if (Files.isDirectory(tree)) {
                exclusively(() -> prune(tree));
            }
        }
    }

    public WorkingTree workingTree(Path root) throws IOException {
        List<Path> real = new ArrayList<>();
        for (Path path : hidden) {
            real.add(Files.exists(path) ? path.toRealPath() : path.toAbsolutePath());
        }
        return new WorkingTree(root, real, git(root));
    }

    CheckpointRecord begin(String id, String title, Path root) throws IOException {
        return exclusively(() -> {
            ObjectStore store = store(root);
            Snapshot before = workingTree(root).capture(store);
            store.keep("before/" + id, before);
            long process = ProcessHandle.current().pid();
            return save(new CheckpointRecord(
                    CheckpointRecord.VERSION, id, title, root.toString(), clock.instant(), process, before, null));
        });
    }

    CheckpointRecord end(CheckpointRecord begun) throws IOException {
        return exclusively(() -> {
            Snapshot after = captureAfter(begun);
            return save(begun.endedWith(after));
        });
    }

    /** The files as they are now, for a call that never ended. */
    Snapshot captureUnfinished(CheckpointRecord begun) throws IOException {
        return exclusively(() -> captureAfter(begun));
    }

    /** Notes that a call is still running. The file's time says when it last was. */
    void touch(CheckpointRecord running) throws IOException {
        Files.setLastModifiedTime(fileOf(running), FileTime.from(clock.instant()));
    }

    Instant lastSeen(CheckpointRecord record) throws IOException {
        return Files.getLastModifiedTime(fileOf(record)).toInstant();
    }

    Instant now() {
        return clock.instant();
    }

    ObjectStore store(Path root) throws IOException {
        return new ObjectStore(folderOf(root).resolve("git"), git(root));
    }

    Git git(Path root) {
        return Git.of(TrustedPrograms.outside(root, environment), environment);
    }

    private Snapshot captureAfter(CheckpointRecord begun) throws IOException {
        Path root = Path.of(begun.root());
        ObjectStore store = store(root);
        Snapshot after = workingTree(root).captureAfter(begun.before(), store);
        store.keep("after/" + begun.id(), after);
        return after;
    }

    private boolean prune(Path tree) throws IOException {
        List<Path> files = entries(tree, "*.json");
        List<Path> expired = files.stream().filter(file -> isOlder(file, KEPT)).toList();
        if (expired.size() == files.size()) {
            Folders.delete(tree);
            return true;
        }
        if (expired.stream().noneMatch(file -> isOlder(file, KEPT.plus(GATHERED)))) {
            return false;
        }
        List<String> names = new ArrayList<>();
        for (Path file : expired) {
            String id = file.getFileName().toString().replace(".json", "");
            names.addAll(List.of("before/" + id, "after/" + id));
            Files.delete(file);
        }
        new ObjectStore(tree.resolve("git"), git(tree)).drop(names);
        return true;
    }

    private CheckpointRecord save(CheckpointRecord record) throws IOException {
        AtomicFiles.write(fileOf(record), Json.MAPPER.writeValueAsBytes(record));
        touch(record);
        return record;
    }

    private static CheckpointRecord read(Path file) throws IOException {
        try {
            return Json.MAPPER.readValue(file, CheckpointRecord.class);
        } catch (JacksonException e) {
            throw new IOException(file + " is damaged; delete it", e);
        }
    }

    private boolean isOlder(Path file, Duration age) {
        return file.toFile().lastModified() < clock.instant().minus(age).toEpochMilli();
    }

    private Path folderOf(Path root) {
        return folder.resolve(Digest.of(root.toString()).substring(0, 16));
    }

    private Path fileOf(CheckpointRecord record) {
        return folderOf(Path.of(record.root())).resolve(record.id() + ".json");
    }

    private <T> T exclusively(Work<T> work) throws IOException {
        THREADS.lock();
        try {
            Files.createDirectories(folder);
            Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
            try (FileChannel channel = FileChannel.open(folder.resolve("lock"), CREATE, WRITE)) {
                channel.lock();
                return work.run();
            }
        } finally {
            THREADS.unlock();
        }
    }

    private static List<Path> entries(Path directory, String glob) throws IOException {
        List<Path> entries = new ArrayList<>();
        if (Files.isDirectory(directory)) {
            try (DirectoryStream<Path> listing = Files.newDirectoryStream(directory, glob)) {
                listing.forEach(entries::add);
            }
        }
        return entries;
    }
}
