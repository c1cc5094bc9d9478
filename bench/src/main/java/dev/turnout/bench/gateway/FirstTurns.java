package dev.turnout.bench.gateway;

import dev.turnout.testkit.FakeProvider;
import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** The latency that a gateway adds to one growing conversation when it has just started, which is all that one user sees. */
final class FirstTurns {
    private static final int TURNS = 100;
    private static final Duration WARM_UP = Duration.ofSeconds(15);

    /** Far less than a model and its tools take. */
    private static final Duration BETWEEN_TURNS = Duration.ofMillis(100);

    private static final double ALWAYS_ENOUGH_MILLIS = 5;

    private FirstTurns() {}

    static void measure(Load load) throws IOException, InterruptedException {
        Sample.head("100 streamed turns, from 20 to 120 KB", "Added p50 after a start, ms", "Warm, ms");
        for (String model : List.of("passthrough", "translated", "routed")) {
            List<Buffer> turns = IntStream.range(0, TURNS)
                    .mapToObj(turn -> Workload.request(model, 20_000 + 1000 * turn, Workload.SHORT_RESULT, true))
                    .toList();
            try (FakeProvider provider = Workload.provider()) {
                // The load and the provider must be warm, or their own start would count.
                var unused = load.latencies(provider.port(), turns.getLast(), Duration.ofSeconds(8), 1);
                try (Server server = Peer.TURNOUT.start(provider)) {
                    double cold = medianMillis(load, server.port, turns);
                    unused = load.latencies(server.port, turns.get(TURNS / 2), WARM_UP, 1);
                    double direct = medianMillis(load, provider.port(), turns);
                    double warm = medianMillis(load, server.port, turns) - direct;
                    Sample.row(
                            model,
                            Sample.against(cold - direct, Math.max(2 * warm, ALWAYS_ENOUGH_MILLIS)),
                            Sample.figure(warm));
                }
            }
        }
    }

    private static double medianMillis(Load load, int port, List<Buffer> turns) throws InterruptedException {
        Sample micros = new Sample();
        for (Buffer turn : turns) {
            micros.addAll(load.latencies(port, turn, Duration.ZERO, 1));
            Thread.sleep(BETWEEN_TURNS);
        }
        return micros.median() / 1000;
    }
}
