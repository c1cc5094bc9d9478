package dev.turnout.lab.internal.eval;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.turnout.routing.ConfigException;
import dev.turnout.wire.internal.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.math.BigDecimal;
import java.nio.channels.Channels;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/**
 * What an experiment has spent and found, one line of JSON for each event. A call's worst case is written before the
 * call is sent and corrected afterwards, so the cap holds across a crash. One process has it open at a time.
 */
final class Journal implements AutoCloseable {
    private static final int VERSION = 1;

    /** Either a change to the amount spent, or a run under its key. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Entry(
            int version,
            @Nullable BigDecimal usd,
            @Nullable String key,
            @Nullable RunResult run) {}

    private final Path path;

    /** Unlike a channel, this is not closed by an interrupt. */
    private final RandomAccessFile file;

    private final Map<String, RunResult> runs = new HashMap<>();
    private BigDecimal spent = BigDecimal.ZERO;

    private Journal(Path path) throws IOException {
        this.path = path;
        this.file = new RandomAccessFile(path.toFile(), "rw");
    }

    static Journal open(Path path) throws IOException {
        Journal journal = new Journal(path);
        try {
            journal.lock();
            journal.read();
            return journal;
        } catch (IOException | RuntimeException e) {
            journal.close();
            throw e;
        }
    }

    /** With the worst case of every call whose cost is unknown. */
    synchronized BigDecimal spent() {
        return spent;
    }

    synchronized Optional<RunResult> find(PlannedRun slot) {
        return Optional.ofNullable(runs.get(slot.key()));
    }

    synchronized void spend(BigDecimal usd) throws IOException {
        if (usd.signum() != 0) {
            append(new Entry(VERSION, usd, null, null));
        }
    }

    synchronized void record(PlannedRun slot, RunResult run) throws IOException {
        append(new Entry(VERSION, null, slot.key(), run));
        file.getFD().sync();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private void lock() throws IOException {
        try {
            if (file.getChannel().tryLock() != null) {
                return;
            }
        } catch (OverlappingFileLockException ourOwn) {
            // The same advice serves.
        }
        throw new ConfigException("another `turnout eval` is using " + path.getParent()
                + "; wait for it, or name another folder with --out");
    }

    /** Through the locked handle: closing any other one would drop the lock. */
    private void read() throws IOException {
        long whole = file.length();
        for (; whole > 0; whole--) {
            file.seek(whole - 1);
            if (file.read() == '\n') {
                break;
            }
        }
        // A crash may have cut the last line short.
        file.setLength(whole);
        file.seek(0);
        BufferedReader lines = new BufferedReader(Channels.newReader(file.getChannel(), UTF_8));
        long number = 0;
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            number++;
            if (!line.isBlank()) {
                apply(parse(line, number));
            }
        }
    }

    private Entry parse(String line, long number) {
        try {
            Entry entry = Json.MAPPER.readValue(line, Entry.class);
            if (entry != null && entry.version() == VERSION) {
                return entry;
            }
        } catch (JacksonException damaged) {
            // The same advice serves.
        }
        throw new ConfigException(path + ", line " + number
                + ": damaged, or written by a newer Turnout; delete the line, or begin afresh with another --out");
    }

    private void append(Entry entry) throws IOException {
        long end = file.length();
        try {
            file.write((Json.MAPPER.writeValueAsString(entry) + "\n").getBytes(UTF_8));
        } catch (IOException full) {
            file.setLength(end);
            throw full;
        }
        apply(entry);
    }

    private void apply(Entry entry) {
        spent = spent.add(Objects.requireNonNullElse(entry.usd(), BigDecimal.ZERO));
        if (entry.key() != null && entry.run() != null) {
            runs.put(entry.key(), entry.run());
        }
    }
}
