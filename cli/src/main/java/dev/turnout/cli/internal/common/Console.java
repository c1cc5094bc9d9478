package dev.turnout.cli.internal.common;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Prints on a thread of its own, so that a paused terminal or an unread pipe holds up no turn. */
public final class Console implements AutoCloseable {
    private final BlockingQueue<String> lines = new ArrayBlockingQueue<>(10_000);
    private final AtomicLong skipped = new AtomicLong();
    private final PrintWriter out;
    private final Thread printer;

    public Console(PrintWriter out) {
        this.out = out;
        this.printer = Thread.ofPlatform().daemon().name("turnout-console").start(this::printUntilClosed);
    }

    public void println(String line) {
        if (!lines.offer(line)) {
            skipped.incrementAndGet();
        }
    }

    @Override
    public void close() {
        printer.interrupt();
        try {
            printer.join(Duration.ofSeconds(1));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void printUntilClosed() {
        try {
            while (true) {
                print(lines.take());
            }
        } catch (InterruptedException closed) {
            print(lines.poll());
        }
    }

    private void print(@Nullable String first) {
        StringBuilder batch = new StringBuilder();
        for (String line = first; line != null; line = lines.poll()) {
            batch.append(line).append(System.lineSeparator());
        }
        long missed = skipped.getAndSet(0);
        if (missed > 0) {
            batch.append(missed)
                    .append(" lines were not shown, as the output was not read in time; the receipts are stored");
            batch.append(System.lineSeparator());
        }
        out.print(batch);
        out.flush();
    }
}
