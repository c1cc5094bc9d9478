package dev.turnout.cli.internal.demo;

import dev.turnout.engine.internal.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A temporary folder, so that a demo leaves nothing in the user's own ledger. */
record Scratch(Path folder) implements AutoCloseable {
    static Scratch create() throws IOException {
        return new Scratch(Files.createTempDirectory("turnout-demo"));
    }

    @Override
    public void close() throws IOException {
        Folders.delete(folder);
    }
}
