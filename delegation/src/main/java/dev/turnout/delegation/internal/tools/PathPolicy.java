package dev.turnout.delegation.internal.tools;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.turnout.delegation.internal.sandbox.PrivateCopy;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** The part of the file system that a tool may touch: one directory, less what is off limits within it. */
final class PathPolicy {
    private final Path directory;
    private final List<Path> offLimits;

    private final @Nullable Path userHome;
    private final @Nullable PrivateCopy copy;

    PathPolicy(Path directory, List<Path> offLimits) {
        this(directory, offLimits, null, null);
    }

    PathPolicy(Path directory, List<Path> offLimits, @Nullable Path userHome, @Nullable PrivateCopy copy) {
        this.copy = copy;
        this.userHome = userHome;
        this.directory = directory;
        this.offLimits = offLimits;
    }

    /** The same fence around a copy. A path that leads into the original is taken to mean the copy. */
    PathPolicy around(PrivateCopy other) throws IOException {
        List<Path> inside = hidden().stream()
                .filter(path -> path.startsWith(other.original()))
                .map(other::inCopy)
                .toList();
        return new PathPolicy(other.inCopy(root()), inside, null, other);
    }

    /** As {@link #resolve}, for a file tool, which cannot see what is mounted only in the sandbox. */
    Path resolveFile(String written) throws IOException {
        Path path = resolve(written);
        if (copy != null && copy.mounted().stream().anyMatch(copy.inOriginal(path)::startsWith)) {
            throw new ToolFailure(
                    written + " is among large ignored files, which only the terminal can reach; use that");
        }
        return path;
    }

    /** The directory, with no link in its path. */
    Path root() throws IOException {
        if (!Files.isDirectory(directory)) {
            throw new ToolFailure("the working directory " + directory + " does not exist");
        }
        return directory.toRealPath();
    }

    /** What is off limits, with no link in its paths. */
    List<Path> hidden() throws IOException {
        List<Path> hidden = new ArrayList<>();
        for (Path path : offLimits) {
            hidden.add(real(path.toAbsolutePath()));
        }
        return hidden;
    }

    /** Where a path really leads, whether or not a file is there yet. Fails unless that is within the fence. */
    Path resolve(String written) throws IOException {
        Path root = root();
        Path given = root.resolve(written);
        Path path = real(copy == null || given.startsWith(copy.folder()) ? given : copy.inCopy(given));
        if (!path.startsWith(root)) {
            throw new ToolFailure(written + " is outside " + root + "; use a path inside it");
        }
        if (isAmong(hidden(), path)) {
            throw new ToolFailure(written + " belongs to Turnout's own settings, which no tool may touch");
        }
        if (isUsersDotFile(root, path)) {
            throw new ToolFailure(written + " belongs to the user's own settings, which no tool may touch");
        }
        // Its settings can hold a token, and can make git run a program.
        if (StreamSupport.stream(root.relativize(path).spliterator(), false)
                .anyMatch(name -> name.toString().equalsIgnoreCase(".git"))) {
            throw new ToolFailure(
                    written + " is part of a git directory, which no tool may touch; run git in the terminal");
        }
        return path;
    }

    /** Whether a real path is, or is in, a dot file of a home that lies within the root. */
    boolean isUsersDotFile(Path root, Path path) throws IOException {
        Path home = userHome == null ? null : real(userHome.toAbsolutePath());
        return home != null
                && home.startsWith(root)
                && path.startsWith(home)
                && home.relativize(path).toString().startsWith(".");
    }

    /** Also knows a hidden file by another of its names: a hard link, or another letter case. */
    static boolean isAmong(List<Path> hidden, Path path) throws IOException {
        for (Path secret : hidden) {
            if (path.startsWith(secret)
                    || (Files.isRegularFile(secret) && Files.exists(path) && Files.isSameFile(secret, path))) {
                return true;
            }
        }
        return false;
    }

    /**
     * Opens a path that {@link #resolve} gave. It follows no link on the way down, since a command that is still running
     * could have put one there after the check.
     */
    SeekableByteChannel open(Path resolved, OpenOption... options) throws IOException {
        if (Files.exists(resolved, NOFOLLOW_LINKS) && !Files.isRegularFile(resolved, NOFOLLOW_LINKS)) {
            throw new ToolFailure(
                    resolved + " is " + (Files.isDirectory(resolved) ? "a directory, " : "") + "not a regular file");
        }
        Set<OpenOption> all = new HashSet<>(List.of(options));
        all.add(NOFOLLOW_LINKS);
        Path root = root();
        try (DirectoryStream<Path> top = Files.newDirectoryStream(root)) {
            return top instanceof SecureDirectoryStream<Path> secure
                    ? descend(secure, root.relativize(resolved), all)
                    : Files.newByteChannel(resolved, all);
        }
    }

    private static SeekableByteChannel descend(SecureDirectoryStream<Path> folder, Path rest, Set<OpenOption> options)
            throws IOException {
        if (rest.getNameCount() == 1) {
            return folder.newByteChannel(rest, options);
        }
        try (SecureDirectoryStream<Path> next = folder.newDirectoryStream(rest.getName(0), NOFOLLOW_LINKS)) {
            return descend(next, rest.subpath(1, rest.getNameCount()), options);
        }
    }

    private static Path real(Path absolute) throws IOException {
        Path real = absolute.getRoot();
        for (Path name : absolute) {
            real = real.resolve(name).normalize();
            if (Files.exists(real, NOFOLLOW_LINKS)) {
                real = real.toRealPath();
            }
        }
        return real;
    }
}
