package dev.turnout.gateway.internal.monitoring;

import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.Gauge;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.core.metrics.Info;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.Labels;
import java.util.Map;
import java.util.function.Supplier;

/** Registers metrics the way Switchyard shows them: with its prefix, its scope label and its buckets. */
record MetricFamilies(PrometheusRegistry registry) {
    private static final String PREFIX = "switchyard_";
    private static final Labels SCOPE = Labels.of("otel_scope_name", "switchyard");

    /** The upper bounds of a histogram. */
    enum Buckets {
        OVERHEAD(0.1, 0.25, 0.5, 1, 2.5, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000),
        DURATION(0, 5, 10, 25, 50, 75, 100, 250, 500, 750, 1000, 2500, 5000, 7500, 10_000),
        LATENCY(
                0, 5, 10, 25, 50, 75, 100, 250, 500, 750, 1000, 2500, 5000, 7500, 10_000, 15_000, 30_000, 60_000,
                120_000, 300_000),
        PROBABILITY(0, 0.125, 0.25, 0.375, 0.5, 0.625, 0.75, 0.875, 1),
        SIGNAL(0, 0.1, 0.25, 0.5, 0.75, 0.9, 1);

        @SuppressWarnings("ImmutableEnumChecker") // Never written after construction.
        private final double[] bounds;

        Buckets(double... bounds) {
            this.bounds = bounds;
        }
    }

    Counter counter(String name, String help, String... labels) {
        return Counter.builder()
                .name(PREFIX + name)
                .help(help)
                .labelNames(labels)
                .constLabels(SCOPE)
                .withoutExemplars()
                .register(registry);
    }

    Gauge gauge(String name, String help) {
        return Gauge.builder()
                .name(PREFIX + name)
                .help(help)
                .constLabels(SCOPE)
                .withoutExemplars()
                .register(registry);
    }

    void gauge(String name, String help, String label, Supplier<Map<String, Long>> values) {
        GaugeWithCallback.builder()
                .name(PREFIX + name)
                .help(help)
                .labelNames(label)
                .constLabels(SCOPE)
                .callback(sink -> values.get().forEach((key, value) -> sink.call(value.doubleValue(), key)))
                .register(registry);
    }

    Histogram histogram(String name, String help, Buckets buckets, String... labels) {
        return Histogram.builder()
                .name(PREFIX + name)
                .help(help)
                .labelNames(labels)
                .constLabels(SCOPE)
                .classicOnly()
                .classicUpperBounds(buckets.bounds)
                .withoutExemplars()
                .register(registry);
    }

    void info(String name, String help, String label, String value) {
        Info.builder()
                .name(PREFIX + name)
                .help(help)
                .labelNames(label)
                .constLabels(SCOPE)
                .register(registry)
                .addLabelValues(value);
    }
}
