package dev.turnout.gateway.internal.trace;

import dev.turnout.routing.internal.session.ClientIdentity;
import dev.turnout.routing.internal.turn.FinishedTurn;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.autoconfigure.AutoConfiguredOpenTelemetrySdk;
import io.opentelemetry.sdk.resources.Resource;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The OpenTelemetry SDK, set up for traces alone. It exports in batches, from a bounded queue. */
final class TraceExporter implements AutoCloseable {
    /** The JDK's HTTP client cannot speak gRPC. */
    static final String PROTOCOL = "http/protobuf";

    private static final AttributeKey<String> SERVICE = AttributeKey.stringKey("service.name");

    private final OpenTelemetrySdk sdk;
    private final Spans spans;

    TraceExporter(Map<String, String> variables) {
        Map<String, String> properties = new HashMap<>();
        variables.forEach(
                (name, value) -> properties.put(name.toLowerCase(Locale.ROOT).replace('_', '.'), value));
        properties.put("otel.exporter.otlp.traces.protocol", PROTOCOL);
        properties.put("otel.metrics.exporter", "none");
        properties.put("otel.logs.exporter", "none");
        sdk = AutoConfiguredOpenTelemetrySdk.builder()
                .addPropertiesCustomizer(unused -> properties)
                .addResourceCustomizer((resource, unused) -> named(resource))
                .disableShutdownHook()
                .build()
                .getOpenTelemetrySdk();
        spans = new Spans(sdk.getTracer("dev.turnout"));
    }

    void export(FinishedTurn report) {
        spans.write(
                report,
                sdk.getPropagators()
                        .getTextMapPropagator()
                        .extract(Context.root(), report.asked().identity().labels(), new TraceHeaders()));
    }

    @Override
    public void close() {
        sdk.close();
    }

    private static Resource named(Resource resource) {
        return String.valueOf(resource.getAttribute(SERVICE)).startsWith("unknown_service")
                ? resource.toBuilder().put(SERVICE, "turnout").build()
                : resource;
    }

    private static final class TraceHeaders implements TextMapGetter<ClientIdentity.Labels> {
        @Override
        public Iterable<String> keys(ClientIdentity.Labels client) {
            return List.of("traceparent", "tracestate");
        }

        @Override
        public @Nullable String get(ClientIdentity.@Nullable Labels client, String key) {
            if (client == null) {
                return null;
            }
            return switch (key) {
                case "traceparent" -> client.traceparent();
                case "tracestate" -> client.tracestate();
                default -> null;
            };
        }
    }
}
