package dev.turnout.bench.gateway;

import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Prints the tables of docs/performance.md. Run it through {@code bench/compare}, which installs the peers. */
@Command(name = "bench/compare", mixinStandardHelpOptions = true)
public final class Compare implements Callable<Integer> {
    private enum Part {
        OVERHEAD,
        FIRST_TOKEN,
        FIRST_TURNS,
        MEMORY,
        STREAMS,
        GROWTH,
        START
    }

    @Parameters(description = "The parts to run: ${COMPLETION-CANDIDATES}. Default: all.")
    private List<Part> parts = List.of(Part.values());

    @Option(names = "--peers", split = ",", description = "Of ${COMPLETION-CANDIDATES}. Default: all.")
    private Set<Peer> peers = EnumSet.allOf(Peer.class);

    @Option(names = "--rounds", description = "Default: ${DEFAULT-VALUE}.")
    private int rounds = 3;

    @Option(names = "--only", description = "Only the requests whose title holds this, such as 'passthrough, 1 KB'.")
    private String only = "";

    private Compare() {}

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Compare())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Set<Peer> all = EnumSet.of(Peer.TURNOUT);
        all.addAll(peers);
        try (Load load = new Load()) {
            for (Part part : parts) {
                switch (part) {
                    case OVERHEAD -> Overhead.measure(load, all, rounds, only);
                    case FIRST_TOKEN -> FirstToken.measure(load, all);
                    case FIRST_TURNS -> FirstTurns.measure(load);
                    case MEMORY -> ResidentMemory.measure(load);
                    case STREAMS -> OpenStreams.measure(load);
                    case GROWTH -> Growth.measure(load, rounds);
                    case START -> StartUp.measure(load);
                }
            }
        }
        return 0;
    }
}
