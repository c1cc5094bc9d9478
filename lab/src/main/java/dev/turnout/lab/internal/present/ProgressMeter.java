package dev.turnout.lab.internal.present;

import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;

/** Tells how far long work has come. Work that ends within a second says nothing. Any thread may call it. */
public final class ProgressMeter implements AutoCloseable {
    private static final Duration SILENCE = Duration.ofSeconds(1);

    private final PrintWriter err;
    private final boolean terminal;
    private final InstantSource clock;
    private Instant due;
    private boolean drawn;

    /** On a terminal one line is redrawn; elsewhere a line is added every ten seconds. */
    public ProgressMeter(PrintWriter err, boolean terminal, InstantSource clock) {
        this.err = err;
        this.terminal = terminal;
        this.clock = clock;
        this.due = clock.instant().plus(SILENCE);
    }

    /** Shows, for instance, "Replaying tasks: 12 of 79". */
    public void show(String activity, long done, long total) {
        show(activity + ": " + Figures.count(done) + " of " + Figures.count(total));
    }

    public synchronized void show(String status) {
        Instant now = clock.instant();
        if (now.isBefore(due)) {
            return;
        }
        due = now.plusMillis(terminal ? 100 : 10_000);
        err.print(terminal ? "\r" + PlainText.inert(status) + "\033[K" : PlainText.inert(status) + "\n");
        err.flush();
        drawn = terminal;
    }

    /** A line that always shows, and stays. */
    public synchronized void say(String message) {
        close();
        err.println(PlainText.inert(message));
        err.flush();
    }

    @Override
    public synchronized void close() {
        if (drawn) {
            err.print("\r\033[K");
            err.flush();
            drawn = false;
        }
    }
}
