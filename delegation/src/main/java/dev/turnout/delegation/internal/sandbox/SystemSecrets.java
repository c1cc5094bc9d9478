package dev.turnout.delegation.internal.sandbox;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.List;

/** What this user may read in {@code /etc} and others may not. For root, that is password hashes and host keys. */
final class SystemSecrets extends SimpleFileVisitor<Path> {
    static final List<Path> PATHS = find(Path.of("/etc"));

    private final List<Path> found = new ArrayList<>();

    private static List<Path> find(Path folder) {
        try {
            SystemSecrets search = new SystemSecrets();
            Files.walkFileTree(folder, search);
            return List.copyOf(search.found);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) throws IOException {
        return addIfPrivate(folder) ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
        if (attributes.isRegularFile() && attributes.size() > 0) {
            addIfPrivate(file);
        }
        return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFileFailed(Path file, IOException unreadable) {
        return FileVisitResult.CONTINUE;
    }

    private boolean addIfPrivate(Path path) throws IOException {
        return Files.isReadable(path)
                && !Files.getPosixFilePermissions(path).contains(PosixFilePermission.OTHERS_READ)
                && found.add(path);
    }
}
