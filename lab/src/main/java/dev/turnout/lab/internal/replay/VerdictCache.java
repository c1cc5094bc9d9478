package dev.turnout.lab.internal.replay;

import dev.turnout.routing.Receipt;
import dev.turnout.routing.internal.io.AtomicFiles;
import dev.turnout.wire.StopReason;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** What judges have said, one private file for each question, so that no verdict is paid for twice. */
final class VerdictCache {
    private static final int VERSION = 1;
    private static final int KEPT = 100_000;

    record Entry(
            int version,
            String text,
            StopReason stopReason,
            @Nullable Usage usage,
            @Nullable BigDecimal costUsd) {
        Entry(String text, StopReason stopReason, Receipt.Attempt attempt) {
            this(VERSION, text, stopReason, attempt.usage(), attempt.costUsd());
        }
    }

    private final Path folder;

    VerdictCache(Path folder) {
        this.folder = folder;
    }

    /** Empty also for a file that is damaged, or that another version wrote. */
    Optional<Entry> find(String digest) {
        try {
            return Optional.ofNullable(Json.MAPPER.readValue(folder.resolve(digest + ".json"), Entry.class))
                    .filter(entry -> entry.version() == VERSION);
        } catch (JacksonException absent) {
            return Optional.empty();
        }
    }

    void keep(String digest, Entry entry) throws IOException {
        AtomicFiles.write(folder.resolve(digest + ".json"), Json.MAPPER.writeValueAsBytes(entry));
    }

    /** Drops the oldest beyond the limit. */
    void prune() throws IOException {
        Map<Path, FileTime> ages = new HashMap<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.{json,tmp}")) {
            for (Path file : files) {
                ages.put(file, Files.getLastModifiedTime(file));
            }
        }
        for (Map.Entry<Path, FileTime> old : ages.entrySet().stream()
                .sorted(Map.Entry.comparingByValue())
                .limit(Math.max(0, ages.size() - KEPT))
                .toList()) {
            Files.deleteIfExists(old.getKey());
        }
    }
}
