package dev.turnout.routing.internal.recording;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Reads and writes recordings: JSON Lines, one task a line. Every complaint is a {@link RecordingException}. */
public final class Recordings {
    public static final int MAX_LINE_BYTES = 64 * 1024 * 1024;

    /** Written on each line. A line without a version is of this one. */
    static final int VERSION = 1;

    private record Name(@Nullable String suite, String id) {}

    private final Map<Name, String> seen = new HashMap<>();
    private final Consumer<RecordedTask> tasks;

    private Recordings(Consumer<RecordedTask> tasks) {
        this.tasks = tasks;
    }

    /**
     * Hands over each task in turn, holding one in memory at a time.
     *
     * @param path a file, gzipped if its name ends in {@code .gz}; or a folder, whose {@code .jsonl} and {@code
     *     .jsonl.gz} files are read in the order of their names
     */
    public static void read(Path path, Consumer<RecordedTask> tasks) {
        files(path).forEach(new Recordings(tasks)::readFile);
    }

    /** Every task at once. */
    public static List<RecordedTask> readAll(Path path) {
        List<RecordedTask> tasks = new ArrayList<>();
        read(path, tasks::add);
        return tasks;
    }

    /** A task as one line, with its line feed. */
    public static byte[] line(RecordedTask task) {
        byte[] line = (Json.MAPPER.writeValueAsString(TaskEncoder.encode(task)) + "\n").getBytes(UTF_8);
        if (line.length > MAX_LINE_BYTES) {
            throw new RecordingException("the task is longer than " + (MAX_LINE_BYTES >> 20) + " MiB");
        }
        return line;
    }

    private static List<Path> files(Path path) {
        if (!Files.exists(path)) {
            throw new RecordingException(path + ": no such file or folder. Check the path.");
        }
        if (!Files.isDirectory(path)) {
            return List.of(path);
        }
        try (Stream<Path> entries = Files.list(path)) {
            // Hidden files include the "._" twins that macOS leaves in archives.
            List<Path> files = entries.filter(file -> name(file).matches("[^.].*\\.jsonl(\\.gz)?"))
                    .sorted()
                    .toList();
            if (files.isEmpty()) {
                throw new RecordingException(path + " holds no .jsonl or .jsonl.gz file. Name a recording.");
            }
            return files;
        } catch (IOException e) {
            throw new RecordingException(path + " cannot be listed: " + e, e);
        }
    }

    private static String name(Path file) {
        return String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
    }

    private void readFile(Path file) {
        try (InputStream raw = Files.newInputStream(file);
                InputStream input = name(file).endsWith(".gz") ? new GZIPInputStream(raw, 64 * 1024) : raw) {
            LineReader lines = new LineReader(input, MAX_LINE_BYTES);
            for (long number = 1; readLine(lines, file + ", line " + number); ) {
                number++;
            }
        } catch (IOException e) {
            throw new RecordingException(file + " cannot be read: " + e, e);
        }
    }

    private boolean readLine(LineReader lines, String place) {
        RecordedTask task;
        try {
            byte[] line = lines.next();
            if (line == null) {
                return false;
            }
            task = TaskDecoder.decode(line);
        } catch (IOException e) {
            throw new RecordingException(place + ": the file is damaged or cut short: " + e.getMessage(), e);
        } catch (RecordingException e) {
            throw new RecordingException(place + ": " + e.getMessage(), e);
        }
        if (task != null) {
            String earlier = seen.putIfAbsent(new Name(task.suite(), task.id()), place);
            if (earlier != null) {
                throw new RecordingException(
                        place + ": the id repeats that of " + earlier + ". Put all of a task's runs on one line.");
            }
            tasks.accept(task);
        }
        return true;
    }
}
