package dev.turnout.bench.gateway;

import dev.turnout.testkit.FakeProvider;
import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** CPU per request and added latency, for each peer in turn, round after round. */
final class Overhead {
    private static final Duration SLICE = Duration.ofMillis(700);
    private static final Duration FIRST_WARM_UP = Duration.ofSeconds(30);
    private static final Duration WARM_UP = Duration.ofSeconds(4);

    /** Fewer requests than this say nothing about the 99th percentile. */
    private static final int FOR_P99 = 200;

    private record Case(String model, int bytes, boolean stream) {
        String title() {
            String size = bytes < 1_000_000 ? bytes / 1000 + " KB" : bytes / 1_000_000 + " MB";
            return model + ", " + size + (stream ? ", streamed" : ", buffered");
        }
    }

    private record Figures(Sample cpu, Sample latency) {}

    private final Load load;
    private final FakeProvider provider;
    private final Map<Peer, Server> servers = new EnumMap<>(Peer.class);
    private final Map<Case, Map<Peer, Figures>> figures = new LinkedHashMap<>();
    private final Map<Case, Sample> direct = new HashMap<>();

    private Overhead(Load load, FakeProvider provider) {
        this.load = load;
        this.provider = provider;
    }

    static void measure(Load load, Set<Peer> peers, int rounds, String only) throws IOException, InterruptedException {
        try (FakeProvider provider = Workload.provider()) {
            Overhead overhead = new Overhead(load, provider);
            try {
                for (Peer peer : peers) {
                    overhead.servers.put(peer, peer.start(provider));
                }
                overhead.run(cases().filter(each -> each.title().contains(only)).toList(), rounds);
            } finally {
                for (Server server : overhead.servers.values()) {
                    server.close();
                }
            }
        }
    }

    private static Stream<Case> cases() {
        return Stream.of("same", "translated", "routed")
                .flatMap(model -> Stream.of(1000, 200_000, 2_000_000)
                        .flatMap(bytes -> Stream.of(new Case(model, bytes, false), new Case(model, bytes, true))));
    }

    private void run(List<Case> cases, int rounds) {
        System.err.println("Warming up");
        warmUp(cases.getFirst(), FIRST_WARM_UP);
        cases.forEach(each -> warmUp(each, WARM_UP));
        for (int round = 1; round <= rounds; round++) {
            System.err.println("Round " + round + " of " + rounds);
            cases.forEach(this::measure);
        }
        table("CPU, µs per request", each -> each.cpu().median(), false);
        table("Added latency at p50, µs", each -> each.latency().median(), true);
        table(
                "Added latency at p99, µs",
                each -> each.latency().size() < FOR_P99
                        ? Double.NaN
                        : each.latency().quantile(0.99),
                true);
    }

    /** Also finds out which peers can answer this request. Only Turnout has a compiler to wait for. */
    private void warmUp(Case each, Duration time) {
        Buffer body = Workload.request(each.model(), each.bytes(), each.stream());
        Map<Peer, Figures> able = new EnumMap<>(Peer.class);
        servers.forEach((peer, server) -> {
            try {
                if (peer.offers(each.model())) {
                    double unused = load.cpuMicros(server, body, peer == Peer.TURNOUT ? time : SLICE);
                    able.put(peer, new Figures(new Sample(), new Sample()));
                }
            } catch (CompletionException e) {
                if (peer == Peer.TURNOUT) {
                    throw e;
                }
                System.err.printf("%s failed on %s: %.200s%n", peer.title, each.title(), e.getCause());
            }
        });
        figures.put(each, able);
    }

    private void measure(Case each) {
        Buffer body = Workload.request(each.model(), each.bytes(), each.stream());
        direct.computeIfAbsent(each, unused -> new Sample()).addAll(load.latencies(provider.port(), body, SLICE));
        Objects.requireNonNull(figures.get(each)).forEach((peer, its) -> {
            Server server = Objects.requireNonNull(servers.get(peer));
            its.cpu().add(load.cpuMicros(server, body, SLICE));
            its.latency().addAll(load.latencies(server.port, body, SLICE));
        });
    }

    /** Turnout's figure, and its ratio to each peer's. */
    private void table(String title, ToDoubleFunction<Figures> figure, boolean added) {
        List<Peer> others =
                servers.keySet().stream().filter(peer -> peer != Peer.TURNOUT).toList();
        Sample.head(Stream.concat(Stream.of("Request", title), others.stream().map(peer -> "× " + peer.title))
                .toArray(String[]::new));
        figures.forEach((each, peers) -> {
            double floor = added
                    ? figure.applyAsDouble(new Figures(new Sample(), Objects.requireNonNull(direct.get(each))))
                    : 0;
            Figures turnout = Objects.requireNonNull(peers.get(Peer.TURNOUT));
            double ours = figure.applyAsDouble(turnout) - floor;
            List<String> cells = new ArrayList<>(
                    List.of(each.title(), added ? shown(ours) : turnout.cpu().spread()));
            for (Peer peer : others) {
                Figures theirs = peers.get(peer);
                cells.add(theirs == null ? "–" : shown(ours / (figure.applyAsDouble(theirs) - floor)));
            }
            Sample.row(cells.toArray());
        });
    }

    /** Too few requests, or a difference lost in the noise, give no figure. */
    private static String shown(double value) {
        return value > 0 ? Sample.figure(value) : "?";
    }
}
