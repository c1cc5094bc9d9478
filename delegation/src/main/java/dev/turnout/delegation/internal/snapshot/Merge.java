package dev.turnout.delegation.internal.snapshot;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import dev.turnout.routing.internal.io.Folders;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Changes between two snapshots, fitted to the files as they are now. Where a file has been edited since, the two edits
 * are merged line by line. Nothing is written before {@link #apply}.
 */
public final class Merge {
    /** One file to write or delete. It must still be {@code expected} by then. */
    public record Step(FileChange change, Blob expected, boolean merged) {}

    private final Path root;
    private final Path staging;
    private final Set<String> ownerOnly;
    private final List<Step> steps = new ArrayList<>();
    private final List<String> conflicts = new ArrayList<>();

    /**
     * Works out the steps.
     *
     * @param ownerOnly the files that others may not read, if they have to be made
     * @param staging an empty folder, which must last as long as this
     */
    public Merge(List<FileChange> changes, Set<String> ownerOnly, Path root, ObjectStore store, Path staging)
            throws IOException {
        this.root = root;
        this.staging = staging;
        this.ownerOnly = ownerOnly;
        store.export(
                changes.stream().collect(Collectors.toMap(FileChange::path, FileChange::to)), staging.resolve("to"));
        Set<Path> deleted = new HashSet<>();
        // Deletions go first, since a file may give way to a folder of its name, or a folder to a file.
        for (FileChange change : changes.stream()
                .sorted(Comparator.comparing(each -> each.to().exists()))
                .toList()) {
            plan(change, store, deleted);
        }
        Collections.sort(conflicts);
    }

    public List<Step> steps() {
        return List.copyOf(steps);
    }

    /** The paths that are left as they are, because someone has changed the same lines, or the file as a whole. */
    public List<String> conflicts() {
        return List.copyOf(conflicts);
    }

    /** Takes every step and returns true, or takes none if one of the files has changed again. */
    public boolean apply() throws IOException {
        for (Step step : steps) {
            if (!current(step.change().path()).equals(step.expected())) {
                return false;
            }
        }
        for (Step step : steps) {
            if (step.change().to().exists()) {
                write(step);
            } else {
                delete(root.resolve(step.change().path()));
            }
        }
        return true;
    }

    private void plan(FileChange change, ObjectStore store, Set<Path> deleted) throws IOException {
        Path file = root.resolve(change.path());
        Blob now = current(change.path());
        if (now.equals(change.to())) {
            return;
        }
        if (now.equals(change.from()) && (now.exists() || hasRoomFor(file, deleted))) {
            steps.add(new Step(change, now, false));
            if (!change.to().exists()) {
                deleted.add(file);
            }
        } else if (Stream.of(now, change.from(), change.to()).allMatch(Blob::isRegularFile)
                && mergeLines(change, store)) {
            steps.add(new Step(change, now, true));
        } else {
            conflicts.add(change.path());
        }
    }

    private Blob current(String path) throws IOException {
        Path file = root.resolve(path);
        return WorkingTree.isReachedDirectly(file.resolveSibling(""), root) ? Blob.at(file) : Blob.ABSENT;
    }

    private boolean hasRoomFor(Path file, Set<Path> deleted) throws IOException {
        Path place = root;
        for (Path name : root.relativize(file)) {
            place = place.resolve(name);
            if (!Files.isDirectory(place, NOFOLLOW_LINKS)) {
                return deleted.contains(place) || Files.notExists(place, NOFOLLOW_LINKS);
            }
        }
        try (Stream<Path> inside = Files.walk(file)) {
            return inside.allMatch(path -> Files.isDirectory(path, NOFOLLOW_LINKS) || deleted.contains(path));
        }
    }

    /** Leaves the result where the file's new content is staged. Git refuses to merge what is not text. */
    private boolean mergeLines(FileChange change, ObjectStore store) throws IOException {
        Path base = Files.write(
                staging.resolve("base"),
                store.git().run("cat-file", "blob", change.from().id()).output());
        String[] files = Stream.of(staged(change), base, root.resolve(change.path()))
                .map(Path::toString)
                .toArray(String[]::new);
        return store.git()
                        .attempt("", "merge-file", "--quiet", files[0], files[1], files[2])
                        .status()
                == 0;
    }

    /** By renaming, so that a file is always whole. It keeps its permissions, but for a changed right to execute. */
    private void write(Step step) throws IOException {
        FileChange change = step.change();
        Path file = root.resolve(change.path());
        if (Files.isDirectory(file, NOFOLLOW_LINKS)) {
            Folders.delete(file);
        }
        Files.createDirectories(file.resolveSibling(""));
        Path staged = staged(change);
        if (change.to().isRegularFile()) {
            Files.setPosixFilePermissions(staged, permissions(step, file));
        }
        Path draft = file.resolveSibling(".turnout-" + change.to().id().substring(0, 12));
        try {
            Files.copy(staged, draft, NOFOLLOW_LINKS, COPY_ATTRIBUTES, REPLACE_EXISTING);
            if (change.to().isRegularFile()) {
                Files.setLastModifiedTime(draft, FileTime.from(Instant.now()));
            }
            Files.move(draft, file, ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private Set<PosixFilePermission> permissions(Step step, Path file) throws IOException {
        FileChange change = step.change();
        boolean replaced = step.expected().isRegularFile();
        String bits = PosixFilePermissions.toString(Files.getPosixFilePermissions(replaced ? file : staged(change)));
        if (!replaced && ownerOnly.contains(change.path())) {
            bits = bits.substring(0, 3) + "------";
        } else if (replaced && !change.from().mode().equals(change.to().mode())) {
            bits = change.to().mode().equals(Blob.EXECUTABLE)
                    ? bits.replaceAll("r(.).", "r$1x")
                    : bits.replace('x', '-');
        }
        return PosixFilePermissions.fromString(bits);
    }

    /** With the folders that this leaves empty, as git does. */
    private void delete(Path file) throws IOException {
        Files.delete(file);
        try {
            for (Path folder = file.resolveSibling(""); !folder.equals(root); folder = folder.resolveSibling("")) {
                Files.delete(folder);
            }
        } catch (FileSystemException notEmpty) {
            // That folder and those above it stay.
        }
    }

    private Path staged(FileChange change) {
        return staging.resolve("to").resolve(change.path());
    }
}
