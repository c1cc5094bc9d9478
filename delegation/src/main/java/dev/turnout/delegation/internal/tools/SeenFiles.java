package dev.turnout.delegation.internal.tools;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.turnout.wire.internal.Digest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;

/** What one agent last saw in each file, so that it cannot write over what someone else has put there since. */
final class SeenFiles {
    /** A file that is forgotten counts as never read, which errs on the safe side. */
    private static final int MOST_FILES = 10_000;

    private final Cache<Path, String> digests =
            Caffeine.newBuilder().maximumSize(MOST_FILES).build();

    /** The real time, and not the host's clock, since it is compared with the times of files. */
    private final FileTime start = FileTime.from(Instant.now());

    void saw(Path path, EditableText content) {
        digests.put(path, Digest.of(content.text()));
    }

    /** Whether the agent knows this content: it has read it, or has not read a file that is older than the agent. */
    boolean knows(Path path, EditableText content) throws IOException {
        String seen = digests.getIfPresent(path);
        return seen == null
                ? Files.getLastModifiedTime(path).compareTo(start) < 0
                : seen.equals(Digest.of(content.text()));
    }
}
