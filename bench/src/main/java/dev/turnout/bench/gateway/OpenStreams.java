package dev.turnout.bench.gateway;

import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.Gate;
import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** The memory of a gateway that holds thousands of streams open. A stream that is dropped ends the benchmark. */
final class OpenStreams {
    private static final int STREAMS = 5000;
    private static final int ARRIVING_AT_ONCE = 100;
    private static final int TARGET_MEGABYTES = 400;

    private OpenStreams() {}

    static void measure(Load load) throws IOException, InterruptedException {
        Sample.head("Open streams", "Request", "Peak resident, MB");
        for (int bytes : List.of(1000, 50_000)) {
            Gate gate = new Gate();
            FakeReply held =
                    FakeReply.text("word ".repeat(40) + Workload.LAST_WORD).stallAfter(20, gate);
            try (FakeProvider provider = Workload.provider().always("weak", held);
                    Server server = Peer.TURNOUT.start(provider)) {
                Buffer body = Workload.request("passthrough", bytes, true);
                Semaphore arrivals = new Semaphore(ARRIVING_AT_ONCE);
                List<CompletableFuture<Void>> streams = new ArrayList<>();
                for (int i = 0; i < STREAMS; i++) {
                    take(arrivals, 1);
                    AtomicBoolean begun = new AtomicBoolean();
                    streams.add(load.watch(server.port, body, "stream-" + i, text -> {
                        if (!begun.getAndSet(true)) {
                            arrivals.release();
                        }
                    }));
                }
                take(arrivals, ARRIVING_AT_ONCE);
                int open = provider.openExchanges();
                gate.open();
                streams.forEach(CompletableFuture::join);
                Sample.row(
                        Sample.figure(open),
                        bytes / 1000 + " KB",
                        Sample.against((double) server.peakResidentMegabytes(), TARGET_MEGABYTES));
            }
        }
    }

    private static void take(Semaphore arrivals, int count) throws InterruptedException {
        if (!arrivals.tryAcquire(count, 1, TimeUnit.MINUTES)) {
            throw new IllegalStateException("streams did not open; `ulimit -n` must be above " + 2 * STREAMS);
        }
    }
}
