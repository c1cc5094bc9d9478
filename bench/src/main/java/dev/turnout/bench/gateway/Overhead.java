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

    /** Fewer requests than this say little about the 99th percentile. */
    private static final int FOR_P99 = 500;

    private record Case(String model, int bytes, int resultBytes, boolean stream) {
        String title() {
            String size = bytes < 1_000_000 ? bytes / 1000 + " KB" : bytes / 1_000_000 + " MB";
            return model + ", " + size + (resultBytes == Workload.SHORT_RESULT ? " in small messages" : "")
                    + (stream ? ", streamed" : ", buffered");
        }

        Buffer body() {
            return Workload.request(model, bytes, resultBytes, stream);
        }
    }

    private record Figures(Sample cpu, Sample latency) {
        double p99() {
            return latency.size() < FOR_P99 ? Double.NaN : latency.quantile(0.99);
        }
    }

    /** A group of columns: Turnout's figure, and its ratio to that of each of some peers. */
    private record Measure(String title, ToDoubleFunction<Figures> figure, boolean added, List<Ratio> ratios) {}

    private record Ratio(Peer peer, double target) {}

    private static final double NO_TARGET = Double.POSITIVE_INFINITY;
    private static final List<Measure> MEASURES = List.of(
            new Measure(
                    "CPU, µs",
                    each -> each.cpu().median(),
                    false,
                    List.of(
                            new Ratio(Peer.NGINX, 8),
                            new Ratio(Peer.SWITCHYARD, 0.7),
                            new Ratio(Peer.LITELLM, NO_TARGET))),
            new Measure(
                    "Added p50, µs", each -> each.latency().median(), true, List.of(new Ratio(Peer.SWITCHYARD, 0.7))),
            new Measure("Added p99, µs", Figures::p99, true, List.of(new Ratio(Peer.SWITCHYARD, 1))));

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
        return Stream.of("passthrough", "translated", "routed")
                .flatMap(model -> Stream.of(false, true)
                        .flatMap(stream -> Stream.of(
                                new Case(model, 1000, Workload.LONG_RESULT, stream),
                                        new Case(model, 200_000, Workload.LONG_RESULT, stream),
                                new Case(model, 200_000, Workload.SHORT_RESULT, stream),
                                        new Case(model, 2_000_000, Workload.LONG_RESULT, stream))));
    }

    private void run(List<Case> cases, int rounds) {
        System.err.println("Warming up");
        warmUp(cases.getFirst(), FIRST_WARM_UP);
        cases.forEach(each -> warmUp(each, WARM_UP));
        for (int round = 1; round <= rounds; round++) {
            System.err.println("Round " + round + " of " + rounds);
            cases.forEach(each -> measure(each, Math.ceilDiv(FOR_P99, rounds)));
        }
        print();
    }

    /** Only Turnout has a compiler to wait for. */
    private void warmUp(Case each, Duration time) {
        Buffer body = each.body();
        Map<Peer, Figures> able = new EnumMap<>(Peer.class);
        servers.forEach((peer, server) -> {
            if (peer.offers(each.model())) {
                able.put(peer, new Figures(new Sample(), new Sample()));
                tolerating(peer, each, () -> {
                    double unused = load.cpuMicros(server, body, peer == Peer.TURNOUT ? time : SLICE);
                });
            }
        });
        figures.put(each, able);
    }

    private void measure(Case each, int requests) {
        Buffer body = each.body();
        direct.computeIfAbsent(each, unused -> new Sample())
                .addAll(load.latencies(provider.port(), body, SLICE, requests));
        Objects.requireNonNull(figures.get(each))
                .forEach((peer, its) -> tolerating(peer, each, () -> {
                    Server server = Objects.requireNonNull(servers.get(peer));
                    its.cpu().add(load.cpuMicros(server, body, SLICE));
                    if (peer == Peer.TURNOUT || peer == Peer.SWITCHYARD) {
                        its.latency().addAll(load.latencies(server.port, body, SLICE, requests));
                    }
                }));
    }

    /** A peer's failure costs it one sample. Turnout's ends the benchmark. */
    private static void tolerating(Peer peer, Case each, Runnable requests) {
        try {
            requests.run();
        } catch (CompletionException e) {
            System.err.printf("%s failed on %s: %.200s%n", peer.title, each.title(), e.getCause());
            if (peer == Peer.TURNOUT) {
                throw e;
            }
        }
    }

    private void print() {
        List<String> titles = new ArrayList<>(List.of("Request"));
        for (Measure measure : MEASURES) {
            titles.add(measure.title());
            measure.ratios().forEach(ratio -> titles.add("× " + ratio.peer().title));
        }
        Sample.head(titles.toArray(String[]::new));
        figures.forEach((each, peers) -> {
            List<String> cells = new ArrayList<>(List.of(each.title()));
            for (Measure measure : MEASURES) {
                ToDoubleFunction<Figures> figure = measure.figure();
                double floor = measure.added()
                        ? figure.applyAsDouble(new Figures(new Sample(), Objects.requireNonNull(direct.get(each))))
                        : 0;
                double ours = figure.applyAsDouble(Objects.requireNonNull(peers.get(Peer.TURNOUT))) - floor;
                cells.add(shown(ours, NO_TARGET));
                for (Ratio ratio : measure.ratios()) {
                    Figures theirs = peers.get(ratio.peer());
                    cells.add(
                            theirs == null
                                    ? "–"
                                    : shown(ours / (figure.applyAsDouble(theirs) - floor), ratio.target()));
                }
            }
            Sample.row(cells.toArray());
        });
    }

    /** Too few requests, or a difference lost in the noise, give no figure. */
    private static String shown(double value, double target) {
        return value > 0 ? Sample.against(value, target) : "?";
    }
}
