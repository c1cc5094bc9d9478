package dev.turnout.lab.internal.present;

import dev.turnout.routing.internal.io.AtomicFiles;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** The newest results of {@code replay} and {@code eval}, one file each in {@code $TURNOUT_HOME/evidence/}. */
public final class SavedResults {
    /** How many are kept of each command, so that free replays never push out an experiment that cost money. */
    public static final int KEPT = 50;

    private static final int VERSION = 1;
    private static final Pattern ID = Pattern.compile("\\d{8}T\\d{9}Z-[a-z]+-[0-9a-f]{8}");
    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmssSSS'Z'").withZone(ZoneOffset.UTC);

    /** {@code data} is what the command prints for {@code --json}. */
    public record Result(int version, String id, String command, Instant time, Finding finding, JsonNode data) {}

    private final Path folder;
    private final InstantSource clock;

    public SavedResults(Path home, InstantSource clock) {
        this.folder = home.resolve("evidence");
        this.clock = clock;
    }

    /** Returns the new file. */
    public Path save(String command, Finding finding, JsonNode data) throws IOException {
        Instant now = clock.instant();
        String id = STAMP.format(now) + "-" + command + "-"
                + UUID.randomUUID().toString().substring(0, 8);
        AtomicFiles.write(
                file(id), Json.MAPPER.writeValueAsBytes(new Result(VERSION, id, command, now, finding, data)));
        for (String old : ids().stream()
                .filter(name -> name.contains("-" + command + "-"))
                .skip(KEPT)
                .toList()) {
            Files.deleteIfExists(file(old));
        }
        return file(id);
    }

    /** Newest first. */
    public List<Result> all() throws IOException {
        return ids().stream().flatMap(id -> find(id).stream()).toList();
    }

    /** Empty also for a file that is damaged, or that a later version wrote. Any text is safe as an id. */
    public Optional<Result> find(String id) {
        if (!ID.matcher(id).matches()) {
            return Optional.empty();
        }
        try {
            JsonNode saved = Json.MAPPER.readTree(file(id));
            return saved.path("version").asInt(0) == VERSION
                    ? Optional.of(Json.MAPPER.treeToValue(saved, Result.class))
                    : Optional.empty();
        } catch (JacksonException unreadable) {
            return Optional.empty();
        }
    }

    private List<String> ids() throws IOException {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(".json"))
                    .map(name -> name.substring(0, name.length() - ".json".length()))
                    .filter(ID.asMatchPredicate())
                    .sorted(Comparator.reverseOrder())
                    .toList();
        }
    }

    private Path file(String id) {
        return folder.resolve(id + ".json");
    }
}
