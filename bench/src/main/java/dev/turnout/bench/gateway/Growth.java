package dev.turnout.bench.gateway;

import dev.turnout.testkit.FakeProvider;
import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** What ten times the conversation, the sessions or the receipts costs in CPU. */
final class Growth {
    private static final Duration SLICE = Duration.ofMillis(1500);
    private static final int SESSIONS = 10_000;

    private Growth() {}

    static void measure(Load load, int rounds) throws IOException, InterruptedException {
        Sample.head("Ten times the", "Times the CPU");
        try (FakeProvider provider = Workload.provider()) {
            try (Server server = Peer.TURNOUT.start(provider)) {
                for (String model : List.of("passthrough", "translated", "routed")) {
                    Sample.row(
                            "conversation (1 to 10 MB), " + model,
                            sizes(load, server, model, rounds).spread());
                }
            }
            try (Server server = Peer.TURNOUT.start(provider)) {
                Sample.row("sessions and receipts (10,000 to 100,000)", Sample.figure(sessions(load, server)));
            }
        }
    }

    private static Sample sizes(Load load, Server server, String model, int rounds) {
        Buffer small = Workload.request(model, 1_000_000, false);
        Buffer large = Workload.request(model, 10_000_000, false);
        double unused = load.cpuMicros(server, small, SLICE.multipliedBy(4));
        Sample ratios = new Sample();
        for (int round = 0; round < rounds; round++) {
            ratios.add(load.cpuMicros(server, large, SLICE) / load.cpuMicros(server, small, SLICE));
        }
        return ratios;
    }

    /** Each request opens a session and leaves a receipt. The warm-up has one session, but leaves receipts too. */
    private static double sessions(Load load, Server server) {
        Buffer body = Workload.request("routed", 1000, false);
        load.send(server.port, body, 4 * SESSIONS, number -> "warm-" + number % 16);
        Duration start = server.cpu();
        load.send(server.port, body, SESSIONS, number -> "few-" + number);
        Duration few = server.cpu().minus(start);
        load.send(server.port, body, 9 * SESSIONS, number -> "many-" + number);
        return (double) server.cpu().minus(start).toNanos() / few.toNanos();
    }
}
