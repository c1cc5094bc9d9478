package dev.turnout.bench.gateway;

import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/** How much later a healthy escalation turn's first token comes than straight from the provider. */
final class FirstToken {
    private static final Duration JUDGE = Duration.ofMillis(700);
    private static final int TURNS = 15;
    private static final int BYTES = 50_000;
    private static final String FIRST_WORD = "Opening";
    private static final FakeReply VERDICT = FakeReply.text("{\"escalate\": false, \"reason\": \"on track\"}");

    private FirstToken() {}

    static void measure(Load load, Set<Peer> peers) throws IOException, InterruptedException {
        // A quick model: the first token after 100 ms, and the last half a second later.
        FakeReply quick = FakeReply.text(FIRST_WORD + " word".repeat(48) + " " + Workload.LAST_WORD);
        FakeReply paced = quick.delay(Duration.ofMillis(100)).pace(Duration.ofMillis(10));
        Sample.head("Gateway", "First token's delay with the verdict in, ms", "When turns follow at once, ms");
        for (Peer peer :
                peers.stream().filter(each -> each.offers("escalation")).toList()) {
            try (FakeProvider provider =
                            Workload.provider().always("weak", quick).always("judge", VERDICT);
                    Server server = peer.start(provider)) {
                load.send(server.port, Workload.request("escalation", BYTES, true), 2000, turn -> "warm-" + turn);
                provider.always("weak", paced).always("judge", VERDICT.delay(JUDGE));
                double direct =
                        turns(load, provider.port(), "weak", Duration.ZERO, 0).median();
                Sample.row(
                        peer.title,
                        turns(load, server.port, "escalation", JUDGE.plusMillis(200), direct)
                                .spread(),
                        turns(load, server.port, "escalation", Duration.ZERO, direct)
                                .spread());
            }
        }
    }

    /** The first token's time in each turn of a growing conversation but the first, less a floor. */
    private static Sample turns(Load load, int port, String model, Duration pause, double floor)
            throws InterruptedException {
        Sample millis = new Sample();
        for (int turn = 0; turn <= TURNS; turn++) {
            Buffer body = Workload.request(model, BYTES + turn * 3500, true);
            AtomicLong first = new AtomicLong();
            long start = System.nanoTime();
            load.watch(port, body, "pause-" + pause, text -> {
                        if (text.contains(FIRST_WORD)) {
                            first.compareAndSet(0, System.nanoTime());
                        }
                    })
                    .join();
            if (turn > 0) {
                millis.add((first.get() - start) / 1e6 - floor);
            }
            Thread.sleep(pause);
        }
        return millis;
    }
}
