package dev.turnout.delegation.internal.settings;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;

/** Writes a file so that a reader, or a crash, finds either all of the old text or all of the new. */
final class AtomicFile {
    private AtomicFile() {}

    /** A link is followed and permissions are kept. A new file is its owner's alone, since it may come to hold keys. */
    static void write(Path file, String text) throws IOException {
        boolean exists = Files.exists(file);
        Path real = exists ? file.toRealPath() : file.toAbsolutePath();
        if (exists && !Files.isWritable(real)) {
            throw new IOException("it is read-only");
        }
        Path draft = Files.createTempFile(real.getParent(), ".turnout", ".tmp");
        try {
            Files.writeString(draft, text, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
            if (exists && Files.getFileAttributeView(real, PosixFileAttributeView.class) != null) {
                Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(real));
            }
            Files.move(draft, real, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }
}
