package dev.turnout.delegation.internal.check;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;

import dev.turnout.delegation.internal.git.TrustedPrograms;
import dev.turnout.delegation.internal.sandbox.Bubblewrap;
import dev.turnout.delegation.internal.snapshot.Snapshot;
import dev.turnout.delegation.internal.snapshot.WorkingTree;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Gives a copy the files that its snapshot leaves out, such as {@code .venv} and {@code node_modules}. */
final class IgnoredFiles {
    /** These are made again when they are needed, and a stale one could hide a change. */
    static final Pattern CACHE =
            Pattern.compile("(?:^|/)(?:__pycache__|\\.pytest_cache|\\.mypy_cache|\\.ruff_cache|\\.worktrees)/");

    /** A path with more than this is mounted where it can be. What is copied is open to the file tools too. */
    private static final int MOST_COPIED_ENTRIES = 64;

    private static final long MOST_COPIED_BYTES = 8 << 20;

    /** Bubblewrap takes only a few thousand arguments. */
    private static final int MOST_MOUNTS = 500;

    private static final long LARGEST_SCRIPT = 1 << 16;

    private final WorkingTree tree;
    private final Path folder;
    private final boolean sandboxed;

    IgnoredFiles(WorkingTree tree, Path folder, boolean sandboxed) {
        this.tree = tree;
        this.folder = folder;
        this.sandboxed = sandboxed;
    }

    /** Copies what cannot be mounted, or is small, and returns the rest. */
    List<Path> provide(Snapshot snapshot, TrustedPrograms programs) throws IOException {
        List<Path> all = paths(tree, snapshot);
        List<Path> large = new ArrayList<>();
        for (Path path : sandboxed ? all : List.<Path>of()) {
            if (large.size() < MOST_MOUNTS && isLarge(path)) {
                large.add(path);
            }
        }
        List<Path> folders = large.stream().filter(Files::isDirectory).toList();
        if (!folders.isEmpty() && !Bubblewrap.find(programs).canOverlay(folders)) {
            large.removeAll(folders);
        }
        Set<Path> mounted = Set.copyOf(large);
        for (Path path : all) {
            Path place = inCopy(path);
            Files.createDirectories(place.resolveSibling(""));
            if (!mounted.contains(path)) {
                copy(path);
            } else if (Files.isDirectory(path)) {
                Files.createDirectories(place);
            } else {
                Files.createFile(place);
            }
        }
        return large;
    }

    /** What a snapshot leaves out and a copy needs. */
    static List<Path> paths(WorkingTree tree, Snapshot snapshot) {
        return Stream.concat(snapshot.ignored().stream(), snapshot.skipped().stream())
                .filter(path -> !CACHE.matcher(path).find())
                .map(tree.root()::resolve)
                .filter(path ->
                        tree.hidden().stream().noneMatch(path::startsWith) && Files.exists(path, NOFOLLOW_LINKS))
                .toList();
    }

    private static boolean isLarge(Path path) throws IOException {
        if (!Files.isDirectory(path, NOFOLLOW_LINKS)) {
            return Files.isRegularFile(path, NOFOLLOW_LINKS) && Files.size(path) > MOST_COPIED_BYTES;
        }
        try (Stream<Path> entries = Files.walk(path)) {
            long[] sizes = entries.limit(MOST_COPIED_ENTRIES + 1)
                    .mapToLong(entry -> entry.toFile().length())
                    .toArray();
            return sizes.length > MOST_COPIED_ENTRIES || LongStream.of(sizes).sum() > MOST_COPIED_BYTES;
        } catch (AccessDeniedException | UncheckedIOException unreadable) {
            return false;
        }
    }

    private void copy(Path path) throws IOException {
        try {
            if (tree.hidden().contains(path) || path.endsWith("__pycache__")) {
                return;
            }
            if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
                Files.createDirectories(inCopy(path));
                try (DirectoryStream<Path> entries = Files.newDirectoryStream(path)) {
                    for (Path entry : entries) {
                        copy(entry);
                    }
                }
            } else if (Files.isSymbolicLink(path) || Files.isRegularFile(path)) {
                Files.copy(path, inCopy(path), NOFOLLOW_LINKS, COPY_ATTRIBUTES);
                if (!sandboxed) {
                    relocate(path);
                }
            }
        } catch (NoSuchFileException | AccessDeniedException goneOrUnreadable) {
            // The user's own commands could not use it either.
        }
    }

    /** A venv's scripts name its interpreter by its whole path, and would install packages into the user's. */
    private void relocate(Path path) throws IOException {
        boolean script = Files.isRegularFile(path, NOFOLLOW_LINKS)
                && Files.size(path) < LARGEST_SCRIPT
                && path.resolveSibling("").endsWith("bin")
                && Files.exists(path.resolveSibling("../pyvenv.cfg"));
        if (script) {
            String text = Files.readString(path, ISO_8859_1);
            Files.writeString(inCopy(path), text.replace(asBytes(tree.root()), asBytes(folder)), ISO_8859_1);
        }
    }

    /** A path as it reads in a file that is taken a byte at a time. */
    static String asBytes(Path path) {
        return new String(path.toString().getBytes(UTF_8), ISO_8859_1);
    }

    private Path inCopy(Path path) {
        return folder.resolve(tree.root().relativize(path));
    }
}
