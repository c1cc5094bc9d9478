package dev.turnout.gateway.internal.monitoring;

import dev.turnout.routing.Receipt;
import dev.turnout.routing.internal.turn.CallRecord;
import dev.turnout.routing.internal.turn.FinishedTurn;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.Gauge;
import io.prometheus.metrics.core.metrics.Histogram;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Counts calls to providers, and their attempts. */
final class CallMetrics {
    /** Any other status is shown as its class, so that a provider cannot multiply the series. */
    private static final Set<Integer> NAMED_STATUSES =
            Set.of(200, 400, 401, 403, 404, 408, 409, 422, 429, 500, 502, 503, 504);

    private final Gauge totalRequests;
    private final Gauge totalErrors;
    private final Counter requests;
    private final Counter errors;
    private final Map<Counter, ToLongFunction<TokenCounts>> tokens = new LinkedHashMap<>();
    private final Histogram callLatency;
    private final Histogram totalLatency;
    private final Counter calls;
    private final Histogram callDuration;
    private final Counter attempts;
    private final Counter recovered;

    CallMetrics(MetricFamilies families) {
        totalRequests = families.gauge("total_requests", "Calls for an answer, failed ones included.");
        totalErrors = families.gauge("total_errors", "Calls for an answer that failed.");
        requests = families.counter("requests_total", "Answers served.", "model");
        errors = families.counter("errors_total", "Calls for an answer that failed.", "model");
        Map.<String, ToLongFunction<TokenCounts>>of(
                        "prompt", TokenCounts::prompt,
                        "completion", TokenCounts::completion,
                        "cached", TokenCounts::cached,
                        "cache_creation", TokenCounts::cacheCreation,
                        "reasoning", TokenCounts::reasoning)
                .forEach((kind, count) -> tokens.put(
                        families.counter(kind + "_tokens_total", "Tokens of served answers.", "model"), count));
        callLatency = families.histogram(
                "model_call_latency_ms", "The answering call.", MetricFamilies.Buckets.LATENCY, "model");
        totalLatency =
                families.histogram("total_latency_ms", "The whole turn.", MetricFamilies.Buckets.LATENCY, "model");
        String[] labels = {"algorithm", "selected_model", "outcome"};
        calls = families.counter("llm_calls_total", "Calls of every purpose.", labels);
        callDuration = families.histogram(
                "llm_call_duration_ms", "A call with its retries.", MetricFamilies.Buckets.DURATION, labels);
        attempts = families.counter("upstream_attempts_total", "Requests to providers.", "outcome", "code");
        recovered = families.counter("router_retry_recovered_total", "Calls that succeeded on a retry.");
        // An alert on a rate needs the series to exist before the first failure.
        IntStream.of(200, 404, 429, 500, 504)
                .forEach(status -> attempts.initLabelValues(outcome(status), code(status)));
        attempts.initLabelValues(outcome(null), code(null));
    }

    /** The class of an HTTP status, or of the lack of one. */
    static String outcome(@Nullable Integer status) {
        if (status == null || status == 408 || status == 429 || status >= 500) {
            return "retryable_error";
        }
        return status / 100 == 2 ? "ok" : "other_error";
    }

    void add(FinishedTurn report, String algorithm) {
        for (CallRecord call : report.calls()) {
            String[] labels = {algorithm, call.last().model(), call.failed() ? "error" : "ok"};
            calls.labelValues(labels).inc();
            callDuration.labelValues(labels).observe(Millis.of(call.latency()));
            if (call.tries().size() > 1 && call.last().error() == null) {
                recovered.inc();
            }
            if (call.answering()) {
                addAnswer(call, report);
            }
        }
        Receipt receipt = report.receipt();
        for (Receipt.Attempt attempt : receipt.calls()) {
            // An attempt that we cancelled before its response says nothing about the provider.
            if (attempt.status() != null || CallRecord.failed(attempt)) {
                attempts.labelValues(outcome(attempt.status()), code(attempt.status()))
                        .inc();
            }
        }
        if (receipt.model() != null && receipt.provider() == null) {
            served(receipt.model(), report);
        }
    }

    private void addAnswer(CallRecord call, FinishedTurn report) {
        String model = call.last().model();
        if (call.failed()) {
            totalRequests.inc();
            totalErrors.inc();
            errors.labelValues(model).inc();
            return;
        }
        served(model, report);
        callLatency.labelValues(model).observe(Millis.of(call.latency()));
        TokenCounts used = TokenCounts.of(call.last());
        tokens.forEach((counter, count) -> counter.labelValues(model).inc(Math.max(0, count.applyAsLong(used))));
    }

    private void served(String model, FinishedTurn report) {
        totalRequests.inc();
        requests.labelValues(model).inc();
        totalLatency.labelValues(model).observe(Millis.of(report.total()));
    }

    private static String code(@Nullable Integer status) {
        if (status == null) {
            return "none";
        }
        return NAMED_STATUSES.contains(status) ? status.toString() : status / 100 + "xx";
    }
}
