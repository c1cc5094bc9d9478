package dev.turnout.routing.internal.io;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;

/** Writes a file so that a reader, or a crash, finds either all of the old content or all of the new. */
public final class AtomicFiles {
    /** Fills the draft that will take the file's place. */
    public interface Content {
        void writeTo(Path draft) throws IOException;
    }

    private AtomicFiles() {}

    public static Path write(Path file, byte[] bytes) throws IOException {
        return write(file, draft -> Files.write(draft, bytes));
    }

    /** Only its owner can read the file. The draft lies beside it, under a name of the form {@code .*.tmp}. */
    public static Path write(Path file, Content content) throws IOException {
        Path draft = Files.createTempFile(
                Files.createDirectories(file.toAbsolutePath().resolveSibling("")), ".", ".tmp");
        try {
            content.writeTo(draft);
            return Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** For a file of the user's: a link is followed, permissions are kept, and the text reaches the disk. */
    public static void edit(Path file, String text) throws IOException {
        boolean exists = Files.exists(file);
        Path real = exists ? file.toRealPath() : file;
        if (exists && !Files.isWritable(real)) {
            throw new IOException("it is read-only");
        }
        write(real, draft -> {
            Files.writeString(draft, text, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
            if (exists && Files.getFileAttributeView(real, PosixFileAttributeView.class) != null) {
                Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(real));
            }
        });
    }
}
