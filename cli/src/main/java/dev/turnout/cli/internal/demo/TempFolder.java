package dev.turnout.cli.internal.demo;

import dev.turnout.routing.internal.io.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A temporary folder, so that a demo leaves nothing in the user's own ledger. */
record TempFolder(Path folder) implements AutoCloseable {
    static TempFolder create() throws IOException {
        return new TempFolder(Files.createTempDirectory("turnout-demo"));
    }

    @Override
    public void close() throws IOException {
        Folders.delete(folder);
    }
}
