package dev.turnout.gateway.internal.monitoring;

import dev.turnout.engine.internal.Engine;
import dev.turnout.engine.internal.ReloadStatus;
import dev.turnout.routing.CallException;
import dev.turnout.routing.internal.turn.FinishedTurn;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.CounterWithCallback;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Every metric of one gateway. Label values come from the routes file and fixed sets, never from a request. */
public final class Metrics {
    public static final String CONTENT_TYPE = PrometheusTextFormatWriter.CONTENT_TYPE;

    private static final String DISCONNECTED = "client_disconnected";

    private final PrometheusRegistry registry = new PrometheusRegistry();
    private final MetricFamilies families = new MetricFamilies(registry);
    private final CallMetrics calls = new CallMetrics(families);
    private final RouterMetrics routers = new RouterMetrics(families);
    private final CostMetrics costs = new CostMetrics(registry);
    private final Counter responses = families.counter("client_responses_total", "Responses to turns.", "outcome");

    public Metrics(Engine engine) {
        String version =
                Objects.requireNonNullElse(Metrics.class.getPackage().getImplementationVersion(), "unpackaged");
        families.info("build_info", "Turnout's version.", "version", version);
        families.gauge("algorithms_in_flight", "Routers that are deciding.", "algorithm", () -> deciding(engine));
        List.of("ok", "retryable_error", "other_error", DISCONNECTED).forEach(responses::initLabelValues);
        watch(engine.reloadStatus());
    }

    private void watch(ReloadStatus reloads) {
        GaugeWithCallback.builder()
                .name("turnout_config_last_reload_successful")
                .help("0 while the routes file is rejected and older routes are in force.")
                .callback(sink -> sink.call(reloads.rejectedAt().isEmpty() ? 1 : 0))
                .register(registry);
        CounterWithCallback.builder()
                .name("turnout_config_reload_failures_total")
                .help("Reloads of the routes file that were rejected.")
                .callback(sink -> sink.call((double) reloads.rejections()))
                .register(registry);
    }

    public void add(FinishedTurn report) {
        String algorithm = Algorithm.of(report.route());
        costs.add(report.receipt());
        calls.add(report, algorithm);
        routers.add(report, algorithm);
        if (!report.asked().decisionOnly()) {
            responses.labelValues(outcome(report.failure())).inc();
        }
    }

    /** Counts a request that was turned away before it became a turn. */
    public void refused(int status) {
        responses.labelValues(CallMetrics.outcome(status)).inc();
    }

    public byte[] scrape() {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        try {
            PrometheusTextFormatWriter.create().write(text, registry.scrape());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toByteArray();
    }

    private static String outcome(@Nullable CallException failure) {
        return failure == null
                ? "ok"
                : failure.kind() == CallException.Kind.CANCELLED ? DISCONNECTED : CallMetrics.outcome(failure.status());
    }

    private static Map<String, Long> deciding(Engine engine) {
        Map<String, Long> counts = new HashMap<>();
        engine.config().routes().all().forEach(routeConfig -> counts.put(Algorithm.of(routeConfig.route()), 0L));
        engine.open().deciding().forEach(route -> counts.merge(Algorithm.of(route), 1L, Long::sum));
        return counts;
    }
}
