package dev.turnout.acceptance.released;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** What one release offered and stored, as {@link Freeze} wrote it to {@code release/frozen}. */
record Release(Path folder) {
    private static final Path FROZEN = Path.of(System.getProperty("turnout.root"), "release", "frozen");

    static Release named(String version) {
        return new Release(FROZEN.resolve(version));
    }

    static List<Release> all() throws IOException {
        try (Stream<Path> folders = Files.list(FROZEN)) {
            return folders.sorted().map(Release::new).toList();
        }
    }

    Path file(String name) {
        return folder.resolve(name);
    }

    @Override
    public String toString() {
        return folder.getFileName().toString();
    }
}
