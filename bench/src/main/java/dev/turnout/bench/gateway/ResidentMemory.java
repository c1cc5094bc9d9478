package dev.turnout.bench.gateway;

import dev.turnout.testkit.FakeProvider;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** A gateway's memory under a load of agents' long histories, and what it gives back afterwards. */
final class ResidentMemory {
    private static final int CONNECTIONS = 32;
    private static final Duration LOAD = Duration.ofSeconds(20);
    private static final Duration IDLE = Duration.ofSeconds(18);
    private static final int TARGET_MEGABYTES = 500;

    private ResidentMemory() {}

    static void measure(Load load) throws IOException, InterruptedException {
        Sample.head("200 KB in small messages, 32 at a time", "Peak resident, MB", "When idle again, MB");
        for (String model : List.of("passthrough", "translated")) {
            try (FakeProvider provider = Workload.provider();
                    Server server = Peer.TURNOUT.start(provider)) {
                var unused = load.run(
                        server.port,
                        Workload.request(model, 200_000, Workload.SHORT_RESULT, false),
                        CONNECTIONS,
                        LOAD,
                        1);
                Thread.sleep(IDLE);
                Sample.row(
                        model,
                        Sample.against((double) server.peakResidentMegabytes(), TARGET_MEGABYTES),
                        server.residentMegabytes());
            }
        }
    }
}
