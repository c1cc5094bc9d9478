package dev.turnout.cli.internal.serve;

import dev.turnout.engine.internal.config.RoutesConfig;
import dev.turnout.engine.internal.config.RoutesFile;
import dev.turnout.routing.ConfigException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.function.Consumer;

/**
 * Loads the routes file again when it has changed. It looks at the file rather than watching its folder, which also
 * catches a swapped link, and waits until it has stood still for one look, so that a half-saved file is not read.
 */
final class Reloader {
    private final RoutesFile file;
    private String loaded;
    private String seen;

    /** Create this before the first load, so that no change can slip in between. */
    Reloader(RoutesFile file) {
        this.file = file;
        this.loaded = stamp();
        this.seen = loaded;
    }

    void look(Consumer<RoutesConfig> changed, Consumer<String> refused) {
        String before = seen;
        seen = stamp();
        if (!seen.equals(before) || seen.equals(loaded)) {
            return;
        }
        loaded = seen;
        try {
            changed.accept(file.load());
        } catch (RuntimeException e) {
            String why = e instanceof ConfigException ? e.getMessage() : e.toString();
            refused.accept("Not reloaded; the old routes stay in force. " + why);
        }
    }

    private String stamp() {
        try {
            BasicFileAttributes attributes = Files.readAttributes(file.path(), BasicFileAttributes.class);
            return attributes.fileKey() + " " + attributes.lastModifiedTime() + " " + attributes.size();
        } catch (IOException e) {
            return "unreadable";
        }
    }
}
