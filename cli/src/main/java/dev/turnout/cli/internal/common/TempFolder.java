package dev.turnout.cli.internal.common;

import dev.turnout.routing.internal.io.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A folder that only its owner can read, and that is deleted afterwards. */
public record TempFolder(Path folder) implements AutoCloseable {
    public static TempFolder create() throws IOException {
        return new TempFolder(Files.createTempDirectory("turnout"));
    }

    @Override
    public void close() throws IOException {
        Folders.delete(folder);
    }
}
