package dev.turnout.delegation.internal.snapshot;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.turnout.delegation.internal.git.Git;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * A folder of which snapshots can be taken, in a git repository or not. Taking one changes nothing in the folder, nor
 * in its repository.
 *
 * @param root a real path
 * @param hidden real paths that no snapshot holds
 */
public record WorkingTree(Path root, List<Path> hidden, Git git) {
    /** Of the files that are not committed as they are, a snapshot holds none above this size, and this much in all. */
    static final long LARGEST_FILE = 100L << 20;

    private static final long MOST_BYTES = 1L << 30;

    private record Uncommitted(String path, long size) {}

    public Snapshot capture(ObjectStore store) throws IOException {
        return capture(store, new FileListing(root, git, store));
    }

    /**
     * A snapshot to compare with an earlier one. It has the same files in view, so that a change to {@code .gitignore}
     * makes no file look new or deleted.
     */
    public Snapshot captureAfter(Snapshot earlier, ObjectStore store) throws IOException {
        FileListing listing = new FileListing(root, git, store);
        listing.paths.addAll(store.paths(earlier));
        listing.paths.removeIf(path -> !earlier.covers(path));
        listing.ignored.removeIf(listing.paths::contains);
        return capture(store, listing);
    }

    /** Whether every folder on the way to a path is one, and not a link that leads elsewhere. */
    static boolean isReachedDirectly(Path folder, Path root) {
        return folder.equals(root)
                || (Files.isDirectory(folder, NOFOLLOW_LINKS) && isReachedDirectly(folder.resolveSibling(""), root));
    }

    private Snapshot capture(ObjectStore store, FileListing listing) throws IOException {
        Set<String> skipped = new TreeSet<>();
        Set<String> ownerOnly = new TreeSet<>();
        List<Uncommitted> uncommitted = new ArrayList<>();
        StringBuilder entries = new StringBuilder();
        Map<Path, Boolean> folders = new HashMap<>();
        for (String path : listing.paths) {
            try {
                Path file = root.resolve(path);
                if (hidden.stream().anyMatch(file::startsWith)
                        || !folders.computeIfAbsent(
                                file.resolveSibling(""), folder -> isReachedDirectly(folder, root))) {
                    continue;
                }
                PosixFileAttributes attributes = Files.readAttributes(file, PosixFileAttributes.class, NOFOLLOW_LINKS);
                FileListing.Committed committed = listing.committed.get(path);
                if (!attributes.isRegularFile() && !attributes.isSymbolicLink()) {
                    continue;
                }
                if (!attributes.permissions().contains(PosixFilePermission.OTHERS_READ)) {
                    ownerOnly.add(path);
                }
                if (committed != null && committed.size() == attributes.size()) {
                    entries.append(new Blob(Blob.modeOf(attributes), committed.id()).indexEntry(path));
                } else if (attributes.isSymbolicLink() || Files.isReadable(file)) {
                    uncommitted.add(new Uncommitted(path, attributes.size()));
                } else {
                    skipped.add(path);
                }
            } catch (NoSuchFileException deleted) {
                // Its absence is what the snapshot records.
            } catch (AccessDeniedException | InvalidPathException e) {
                skipped.add(path);
            }
        }
        try (ObjectStore.Index index = store.newIndex()) {
            index.put(entries.toString());
            index.gitIn(root)
                    .feed(
                            withinLimits(uncommitted, skipped),
                            "update-index",
                            "-z",
                            "--add",
                            "--remove",
                            "--replace",
                            "--stdin");
            return new Snapshot(index.writeTree(), listing.ignored, skipped, ownerOnly);
        }
    }

    /** The smallest go first, since those are what people write by hand. */
    private static String withinLimits(List<Uncommitted> files, Set<String> skipped) {
        files.sort(Comparator.comparingLong(Uncommitted::size));
        NavigableSet<String> paths = new TreeSet<>();
        long total = 0;
        for (Uncommitted file : files) {
            total += file.size();
            (file.size() > LARGEST_FILE || total > MOST_BYTES ? skipped : paths).add(file.path());
        }
        return paths.stream().map(path -> path + "\0").collect(Collectors.joining());
    }
}
