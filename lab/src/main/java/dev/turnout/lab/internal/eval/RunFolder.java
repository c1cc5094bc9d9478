package dev.turnout.lab.internal.eval;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.turnout.routing.internal.io.Folders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Set;

/** A temporary folder for one run: {@code work}, in which it happens, and beside that the files that commands are given. */
final class RunFolder implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(RunFolder.class.getName());

    private final Path root;

    RunFolder() throws IOException {
        root = Files.createTempDirectory("turnout-eval").toRealPath();
        Files.createDirectory(work());
    }

    Path work() {
        return root.resolve("work");
    }

    /** Returns the file's path. */
    String write(String name, String text) throws IOException {
        Path file = root.resolve(name);
        Files.deleteIfExists(file);
        return Files.write(file, text.getBytes(StandardCharsets.UTF_8)).toString();
    }

    /** Links are copied as links. */
    void fill(Path workspace, Set<Path> leftOut) throws IOException {
        Files.walkFileTree(workspace, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) throws IOException {
                if (leftOut.contains(folder) || folder.equals(root)) {
                    return FileVisitResult.SKIP_SUBTREE;
                }
                Files.createDirectories(work().resolve(workspace.relativize(folder)));
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
                if (!leftOut.contains(file) && !attributes.isOther()) {
                    Files.copy(
                            file,
                            work().resolve(workspace.relativize(file)),
                            StandardCopyOption.COPY_ATTRIBUTES,
                            NOFOLLOW_LINKS);
                }
                return FileVisitResult.CONTINUE;
            }
        });
    }

    /** A folder that will not go must not cost a run that has been paid for. */
    @Override
    public void close() {
        try {
            Folders.delete(root);
        } catch (IOException | UncheckedIOException e) {
            LOG.log(System.Logger.Level.WARNING, "could not delete " + root + ": " + e);
        }
    }
}
