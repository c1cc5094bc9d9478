package dev.turnout.gateway.internal.monitoring;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.routing.ConfigException;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.internal.session.ClientIdentity;
import dev.turnout.routing.internal.turn.CallRecord;
import dev.turnout.routing.internal.turn.FinishedTurn;
import dev.turnout.wire.internal.Json;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/** Appends to a file on a thread of its own, so that a slow disk holds up no turn. Close it after the gateway. */
public final class RoutingLog implements Consumer<FinishedTurn>, AutoCloseable {
    private static final System.Logger LOG = System.getLogger(RoutingLog.class.getName());
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);
    private static final int MOST_WAITING = 20_000;
    private static final Duration PAUSE = Duration.ofMillis(100);
    private static final Duration LAST_WRITE = Duration.ofSeconds(5);

    private final BlockingQueue<String> lines = new ArrayBlockingQueue<>(MOST_WAITING);
    private final AtomicLong lost = new AtomicLong();
    private final Path file;
    private final Thread writer;
    private volatile boolean closed;
    private boolean failing;

    /** Throws a {@link ConfigException} when the file cannot be written. */
    public RoutingLog(Path file) {
        this.file = file;
        try {
            append("");
        } catch (IOException e) {
            throw new ConfigException("cannot write --routing-log-file " + file + ": " + e + "; name another file", e);
        }
        writer = Thread.ofPlatform().daemon().name("turnout-routing-log").start(this::writeUntilClosed);
    }

    @Override
    public void accept(FinishedTurn report) {
        for (CallRecord call : report.calls()) {
            if (call.last().error() == null && !lines.offer(line(report, call))) {
                lost.incrementAndGet();
            }
        }
    }

    @Override
    public void close() {
        closed = true;
        LockSupport.unpark(writer);
        try {
            writer.join(LAST_WRITE);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static String line(FinishedTurn report, CallRecord call) {
        Receipt receipt = report.receipt();
        ClientIdentity.Labels labels = report.asked().identity().labels();
        TokenCounts tokens = TokenCounts.of(call.last());
        ObjectNode line = Json.object()
                .put(
                        "ts",
                        TIME.format(receipt.time()
                                .plus(call.tries().getFirst().offset())
                                .plus(call.latency())))
                .put("route_id", receipt.routeId())
                .put("algorithm", Algorithm.of(report.route()))
                .put("origin", labels.origin())
                .put("task", labels.task())
                .put("trial_id", labels.trial())
                .put("session_id", receipt.session())
                .put("turn_id", labels.turn())
                .put("model", call.last().model())
                .put("tier", call.answering() ? "" : "classifier");
        return tokens.putInto(line).put("reasoning_tokens", tokens.reasoning()).put("total_tokens", tokens.total())
                + "\n";
    }

    private void writeUntilClosed() {
        while (!closed) {
            LockSupport.parkNanos(PAUSE.toNanos());
            writeWaiting();
        }
        writeWaiting();
    }

    private void writeWaiting() {
        List<String> batch = new ArrayList<>();
        if (lines.drainTo(batch) == 0) {
            return;
        }
        try {
            append(String.join("", batch));
            failing = false;
            long missing = lost.getAndSet(0);
            if (missing > 0) {
                LOG.log(
                        System.Logger.Level.WARNING,
                        file + " lacks " + missing + " lines; the receipts have those calls");
            }
        } catch (IOException e) {
            lost.addAndGet(batch.size());
            if (!failing) {
                LOG.log(System.Logger.Level.WARNING, "cannot write " + file + ", so lines are being lost: " + e);
            }
            failing = true;
        }
    }

    /** Opened anew each time, so that the file can be rotated by moving it. */
    private void append(String text) throws IOException {
        Path folder = file.toAbsolutePath().getParent();
        if (folder != null && !Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        try (OutputStream out = new FileOutputStream(file.toFile(), true)) {
            out.write(text.getBytes(UTF_8));
        }
    }
}
