package dev.turnout.gateway.internal.monitoring;

import dev.turnout.routing.Receipt;
import io.prometheus.metrics.core.metrics.CounterWithCallback;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What the receipts say of money. Sums are exact, and rounded only when they are scraped. */
final class CostMetrics {
    private final Sum turns;
    private final Sum known;
    private final Sum unknown;
    private final Sum baseline;
    private final Sum compared;

    CostMetrics(PrometheusRegistry registry) {
        String[] call = {"route", "model", "purpose"};
        turns = new Sum(registry, "turns", "Turns by how they ended.", "route", "outcome");
        known = new Sum(registry, "known_cost_usd", "The cost of the calls whose cost is known.", call);
        unknown = new Sum(registry, "unknown_cost_calls", "Calls whose cost is not known.", call);
        baseline = new Sum(registry, "baseline_cost_usd", "The compared turns on the route's dearest target.", "route");
        compared = new Sum(registry, "compared_cost_usd", "The turns whose cost and baseline are both known.", "route");
    }

    void add(Receipt receipt) {
        String route = receipt.routeId();
        turns.add(BigDecimal.ONE, route, receipt.outcome().name().toLowerCase(Locale.ROOT));
        for (Receipt.Attempt call : receipt.calls()) {
            String[] labels = {route, call.model(), call.purpose().name().toLowerCase(Locale.ROOT)};
            unknown.add(call.costUsd() == null ? BigDecimal.ONE : BigDecimal.ZERO, labels);
            if (call.costUsd() != null) {
                known.add(call.costUsd(), labels);
            }
        }
        // A turn with only one of the two would show a saving, or a loss, that nobody knows of.
        if (receipt.costUsd() != null && receipt.baselineCostUsd() != null) {
            baseline.add(receipt.baselineCostUsd(), route);
            compared.add(receipt.costUsd(), route);
        }
    }

    private static final class Sum {
        private final Map<List<String>, BigDecimal> totals = new ConcurrentHashMap<>();

        Sum(PrometheusRegistry registry, String name, String help, String... labels) {
            CounterWithCallback.builder()
                    .name("turnout_" + name + "_total")
                    .help(help)
                    .labelNames(labels)
                    .callback(sink -> totals.forEach(
                            (values, total) -> sink.call(total.doubleValue(), values.toArray(String[]::new))))
                    .register(registry);
        }

        void add(BigDecimal amount, String... labels) {
            totals.merge(List.of(labels), amount, BigDecimal::add);
        }
    }
}
