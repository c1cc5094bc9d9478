package dev.turnout.gateway.internal.monitoring;

import dev.turnout.routing.internal.turn.FinishedTurn;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.Histogram;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Counts the routers' runs, and what the strategies did in them. */
final class RouterMetrics {
    private final Counter runs;
    private final Histogram runDuration;
    private final Histogram overhead;
    private final Counter decisions;
    private final Counter staged;
    private final Map<String, Histogram> scores = new HashMap<>();
    private final Counter failOpen;
    private final Counter reviews;
    private final Counter consultFailures;
    private final Counter discardedTurns;
    private final Counter discardedTokens;

    RouterMetrics(MetricFamilies families) {
        runs = families.counter("runs_total", "Runs of a router.", "algorithm", "outcome");
        runDuration = families.histogram(
                "run_duration_ms", "A router's run.", MetricFamilies.Buckets.DURATION, "algorithm", "outcome");
        overhead = families.histogram(
                "routing_overhead_ms",
                "The time until a turn was routed.",
                MetricFamilies.Buckets.OVERHEAD,
                "algorithm");
        decisions = families.counter(
                "decisions_total", "Models chosen, before any fallback.", "algorithm", "selected_model");
        staged = families.counter(
                "stage_router_routing_decisions_total", "Stage decisions by rule.", "decision_source", "target_name");
        for (String name : RoutingEvent.SCORES) {
            MetricFamilies.Buckets buckets =
                    name.equals("probability") ? MetricFamilies.Buckets.PROBABILITY : MetricFamilies.Buckets.SIGNAL;
            scores.put(name, families.histogram("stage_router_" + name, "A stage router's score.", buckets));
        }
        failOpen = families.counter(
                "classifier_fail_open_total", "Turns that went on without a verdict.", "judge_model", "reason");
        reviews = families.counter("advisor_gate_reviews_total", "The advisor's verdicts.", "verdict", "trigger");
        consultFailures = families.counter("advisor_gate_consult_failures_total", "Reviews that failed.", "reason");
        discardedTurns = families.counter("advisor_gate_discarded_turns_total", "Turns that were sent back.");
        discardedTokens =
                families.counter("advisor_gate_discarded_tokens_total", "Tokens of turns that were sent back.", "kind");
    }

    void add(FinishedTurn report, String algorithm) {
        String selected = report.selected();
        String outcome = selected == null ? "error" : "ok";
        double millis = Millis.of(report.routing());
        runs.labelValues(algorithm, outcome).inc();
        runDuration.labelValues(algorithm, outcome).observe(millis);
        if (selected != null) {
            decisions.labelValues(algorithm, selected).inc();
            if (!report.asked().decisionOnly()) {
                overhead.labelValues(algorithm).observe(millis);
            }
        }
        RoutingEvent.of(report).forEach(this::add);
    }

    private void add(RoutingEvent step) {
        switch (step) {
            case RoutingEvent.Staged(String source, String model, Map<String, Double> values) -> {
                staged.labelValues(source, model).inc();
                scores.forEach((name, histogram) -> histogram.observe(Objects.requireNonNull(values.get(name))));
            }
            case RoutingEvent.JudgeFailed(String model, String reason) ->
                failOpen.labelValues(model, reason).inc();
            case RoutingEvent.Reviewed(String verdict, String trigger) ->
                reviews.labelValues(verdict, trigger).inc();
            case RoutingEvent.AdvisorFailed(String reason) ->
                consultFailures.labelValues(reason).inc();
            case RoutingEvent.SentBack(TokenCounts tokens) -> {
                discardedTurns.inc();
                tokens.byKind()
                        .forEach((kind, count) ->
                                discardedTokens.labelValues(kind).inc(count));
            }
            case RoutingEvent.FellBack onlyInStatistics -> {}
        }
    }
}
