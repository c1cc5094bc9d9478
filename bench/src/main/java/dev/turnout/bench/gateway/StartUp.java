package dev.turnout.bench.gateway;

import dev.turnout.testkit.FakeProvider;
import io.vertx.core.buffer.Buffer;
import java.io.IOException;

/** The time from starting the launcher to its first answer. */
final class StartUp {
    private static final int TIMES = 7;

    private StartUp() {}

    static void measure(Load load) throws IOException, InterruptedException {
        Sample answer = new Sample();
        Sample help = new Sample();
        Buffer body = Workload.request("passthrough", 1000, false);
        try (FakeProvider provider = Workload.provider()) {
            load.send(provider.port(), body, 200, number -> "warm");
            for (int i = 0; i < TIMES; i++) {
                try (Server server = Peer.TURNOUT.start(provider)) {
                    load.send(server.port, body, 1, number -> "first");
                    answer.add((System.nanoTime() - server.startedAt) / 1e6);
                }
                help.add(helpMillis());
            }
        }
        Sample.head("From the start of the launcher to", "ms");
        Sample.row("the first answer of `turnout serve`, with a new ledger", answer.spread());
        Sample.row("the end of `turnout --help`", help.spread());
    }

    private static double helpMillis() throws IOException, InterruptedException {
        ProcessBuilder help = new ProcessBuilder(Peer.ROOT.resolve("turnout").toString(), "--help")
                .redirectOutput(ProcessBuilder.Redirect.DISCARD);
        long start = System.nanoTime();
        if (help.start().waitFor() != 0) {
            throw new IllegalStateException("turnout --help failed");
        }
        return (System.nanoTime() - start) / 1e6;
    }
}
