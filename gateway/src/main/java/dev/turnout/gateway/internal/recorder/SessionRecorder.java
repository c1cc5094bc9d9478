package dev.turnout.gateway.internal.recorder;

import dev.turnout.engine.internal.ConversationRecorder;
import dev.turnout.engine.internal.TurnTranscript;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.io.AtomicFiles;
import dev.turnout.routing.internal.recording.RecordedTask;
import dev.turnout.routing.internal.recording.RecordingException;
import dev.turnout.routing.internal.recording.Recordings;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Keeps each conversation in a private file of its own, which is replaced whole as turns arrive. The files are the only
 * state, so a session goes on after a restart. One thread writes them, and a slow disk holds up no turn. Close it after
 * the gateway.
 */
public final class SessionRecorder implements Consumer<TurnTranscript>, AutoCloseable {
    private static final System.Logger LOG = System.getLogger(SessionRecorder.class.getName());
    private static final long MOST_WAITING_CHARS =
            Math.min(64L << 20, Runtime.getRuntime().maxMemory() / 32);
    private static final int CHARS_FOR_AN_OBJECT = 64;
    private static final int LAST_WRITE_SECONDS = 10;

    private record Change(long chars, Consumer<ConversationRecorder> action) {}

    private final Path folder;
    private final ExecutorService writer = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().daemon().name("turnout-recorder").factory());
    private final Map<RecordingKey, List<Change>> waiting = new HashMap<>();
    private long waitingChars;

    /** Throws a {@link ConfigException} when the folder cannot be written. */
    public SessionRecorder(Path folder) {
        this.folder = folder;
        try {
            Files.delete(draft());
        } catch (IOException e) {
            throw new ConfigException("cannot write in --record " + folder + ": " + e + "; name another folder", e);
        }
    }

    @Override
    public void accept(TurnTranscript turn) {
        RecordingKey subject = RecordingKey.of(turn.receipt());
        if (offer(subject, new Change(chars(turn), minutes -> minutes.add(turn)))) {
            turn.complete()
                    .thenAccept(receipt -> offer(subject, new Change(0, minutes -> minutes.charge(receipt.costUsd()))));
        } else {
            LOG.log(System.Logger.Level.WARNING, turn + " was not recorded: writing to " + folder + " is behind");
        }
    }

    /**
     * Scores a session, after its turns so far are written. The score goes to its main agent, or if it has only named
     * agents to those.
     *
     * @param prefix of the session's files
     * @return whether there are any
     */
    boolean score(String prefix, double score) {
        return CompletableFuture.supplyAsync(() -> scoreNow(prefix, score), writer)
                .join();
    }

    @Override
    public void close() {
        synchronized (this) {
            writer.shutdown();
        }
        try {
            if (!writer.awaitTermination(LAST_WRITE_SECONDS, TimeUnit.SECONDS)) {
                LOG.log(System.Logger.Level.WARNING, "the last turns were not written to " + folder + " in time");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Changes to one conversation that wait together are written together. */
    private synchronized boolean offer(RecordingKey subject, Change change) {
        if (writer.isShutdown() || waitingChars + change.chars() > MOST_WAITING_CHARS) {
            return false;
        }
        waitingChars += change.chars();
        List<Change> changes = waiting.computeIfAbsent(subject, unused -> new ArrayList<>());
        changes.add(change);
        if (changes.size() == 1) {
            writer.execute(() -> write(subject));
        }
        return true;
    }

    private synchronized List<Change> take(RecordingKey subject) {
        List<Change> changes = Objects.requireNonNull(waiting.remove(subject));
        waitingChars -= changes.stream().mapToLong(Change::chars).sum();
        return changes;
    }

    private void write(RecordingKey subject) {
        List<Change> changes = take(subject);
        Path file = folder.resolve(subject.fileName());
        try {
            ConversationRecorder minutes = Files.exists(file)
                    ? read(file)
                    : new ConversationRecorder(subject.id(), subject.suite(), subject.route());
            changes.forEach(change -> change.action().accept(minutes));
            replace(file, minutes.task());
        } catch (IOException | RuntimeException e) {
            String why = e instanceof IOException || e instanceof RecordingException
                    ? e.toString()
                    : e.getClass().getName();
            LOG.log(System.Logger.Level.WARNING, "session " + subject.id() + " was not recorded in full: " + why);
        }
    }

    private boolean scoreNow(String prefix, double score) {
        List<Path> all = new ArrayList<>();
        try (DirectoryStream<Path> files =
                Files.newDirectoryStream(Files.createDirectories(folder), prefix + "*.jsonl")) {
            files.forEach(all::add);
            List<Path> main = all.stream()
                    .filter(file -> file.toString().endsWith(RecordingKey.MAIN_AGENT))
                    .toList();
            for (Path file : main.isEmpty() ? all : main) {
                ConversationRecorder minutes = read(file);
                minutes.score(score);
                replace(file, minutes.task());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return !all.isEmpty();
    }

    private static ConversationRecorder read(Path file) {
        List<RecordedTask> tasks = Recordings.readAll(file);
        if (tasks.size() != 1 || tasks.getFirst().runs().size() != 1) {
            throw new RecordingException(file + " no longer holds one run of one task. Move it away.");
        }
        return new ConversationRecorder(tasks.getFirst());
    }

    private void replace(Path file, RecordedTask task) throws IOException {
        if (task.runs().getFirst().messages().isEmpty()) {
            // A judge's cost, for a turn that could not be written or whose file has been moved away.
            return;
        }
        AtomicFiles.write(file, draft -> {
            Files.write(draft, Recordings.line(task));
            // One file that cannot be read would stop the replay of the whole folder.
            Recordings.read(draft, readable -> {});
        });
    }

    /** Only its owner can read a temporary file, and readers of the folder pass over its name. */
    private Path draft() throws IOException {
        return Files.createTempFile(Files.isDirectory(folder) ? folder : Files.createDirectories(folder), ".", ".tmp");
    }

    private static long chars(TurnTranscript turn) {
        long tools = turn.asked().tools().stream()
                .mapToLong(tool -> tool.schema().length()
                        + String.valueOf(tool.description()).length())
                .sum();
        long history = turn.asked().messages().stream()
                .map(Message::parts)
                .mapToLong(SessionRecorder::chars)
                .sum();
        return tools + history + chars(turn.reply().parts());
    }

    private static long chars(List<Part> parts) {
        long chars = CHARS_FOR_AN_OBJECT * (1L + parts.size());
        for (Part part : parts) {
            chars += switch (part) {
                case Part.Text text -> text.text().length();
                case Part.Image image -> image.url().length();
                case Part.Document document -> document.url().length();
                case Part.Reasoning thought -> thought.text().length();
                case Part.ToolCall call -> call.arguments().length();
                case Part.ToolResult result -> chars(result.content());
                case Part.Native other -> other.json().length();
            };
        }
        return chars;
    }
}
