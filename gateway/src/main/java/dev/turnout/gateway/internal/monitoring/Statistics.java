package dev.turnout.gateway.internal.monitoring;

import dev.turnout.engine.internal.config.RoutesConfig;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.internal.turn.CallRecord;
import dev.turnout.routing.internal.turn.FinishedTurn;
import dev.turnout.wire.internal.WireException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** What this process has served since it started or was last reset. */
public final class Statistics implements Consumer<FinishedTurn> {
    private static final class Period {
        final CallTotals answers = new CallTotals();
        final CallTotals others = new CallTotals();
        final RoutingTotals steps = new RoutingTotals();
        final Latencies overhead = new Latencies();
    }

    // Not a monitor, at which virtual threads would hold on to their carriers on Java 21.
    private final ReentrantLock lock = new ReentrantLock();
    private Period period = new Period();
    private volatile @Nullable SeenPrompts prompts;

    /** Turns on {@code theoretical_cache_hit_rate}, at the price of hashing every conversation. */
    public void estimateCacheHits() {
        prompts = new SeenPrompts();
    }

    @Override
    public void accept(FinishedTurn report) {
        List<RoutingEvent> steps = RoutingEvent.of(report);
        double cacheable = cacheableShare(report);
        String model = report.receipt().model();
        lock.lock();
        try {
            steps.forEach(period.steps::add);
            for (CallRecord call : report.calls()) {
                if (call.answering()) {
                    period.answers.add(call, report.total(), cacheable);
                } else {
                    period.others.add(call, call.latency(), 0);
                }
            }
            if (model != null && report.receipt().provider() == null) {
                period.answers.addUncalled(model, report.total());
            }
            if (report.selected() != null && !report.asked().decisionOnly()) {
                period.overhead.add(report.routing());
            }
        } finally {
            lock.unlock();
        }
    }

    public void reset() {
        if (prompts != null) {
            estimateCacheHits();
        }
        lock.lock();
        try {
            period = new Period();
        } finally {
            lock.unlock();
        }
    }

    public ObjectNode toJson(RoutesConfig config) {
        Set<String> algorithms = config.routes().all().stream()
                .map(routeConfig -> Algorithm.of(routeConfig.route()))
                .collect(Collectors.toSet());
        lock.lock();
        try {
            ObjectNode json = period.answers.toJson();
            json.set("routing_overhead", period.overhead.toJson());
            json.set("routing_fallbacks", period.steps.fallbacks());
            json.set("classifier", period.others.toJson());
            json.set("algorithm_stats", period.steps.algorithms(algorithms));
            return json;
        } finally {
            lock.unlock();
        }
    }

    private double cacheableShare(FinishedTurn report) {
        SeenPrompts seen = prompts;
        Receipt receipt = report.receipt();
        if (seen == null || receipt.model() == null || receipt.outcome() != Receipt.Result.ANSWERED) {
            return 0;
        }
        try {
            return seen.share(receipt.model(), report.asked().request().conversation());
        } catch (WireException e) {
            // A request that was passed on as it came need not be one that we can decode.
            return 0;
        }
    }
}
