package dev.turnout.gateway.internal.trace;

import dev.turnout.routing.internal.turn.FinishedTurn;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Exports a trace of each turn. Close it after the gateway. */
public final class Traces implements Consumer<FinishedTurn>, AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Traces.class.getName());

    private final CompletableFuture<Optional<TraceExporter>> exporter;

    /** Starts the SDK in the background, as that takes longer than the rest of the gateway's start. */
    public Traces(Map<String, String> environment) {
        Map<String, String> settings = settings(environment);
        exporter = settings.isEmpty() || turnedOff(settings)
                ? CompletableFuture.completedFuture(Optional.empty())
                : CompletableFuture.supplyAsync(() -> start(settings), Thread::startVirtualThread);
    }

    @Override
    public void accept(FinishedTurn report) {
        exporter.join().ifPresent(started -> started.export(report));
    }

    @Override
    public void close() {
        exporter.join().ifPresent(started -> started.close());
    }

    private static Map<String, String> settings(Map<String, String> environment) {
        return environment.entrySet().stream()
                .filter(variable -> variable.getKey().startsWith("OTEL_")
                        && !variable.getValue().isBlank())
                .collect(Collectors.toMap(
                        Map.Entry::getKey, variable -> variable.getValue().strip()));
    }

    private static boolean turnedOff(Map<String, String> settings) {
        return "true".equalsIgnoreCase(settings.get("OTEL_SDK_DISABLED"))
                || "none".equalsIgnoreCase(settings.get("OTEL_TRACES_EXPORTER"));
    }

    /** These variables are often meant for another program in the same shell, so they never stop the gateway. */
    private static Optional<TraceExporter> start(Map<String, String> settings) {
        String protocol = settings.getOrDefault(
                "OTEL_EXPORTER_OTLP_TRACES_PROTOCOL",
                settings.getOrDefault("OTEL_EXPORTER_OTLP_PROTOCOL", TraceExporter.PROTOCOL));
        if (!protocol.equals(TraceExporter.PROTOCOL)) {
            return off(
                    "only OTLP over HTTP is spoken; set OTEL_EXPORTER_OTLP_TRACES_PROTOCOL=" + TraceExporter.PROTOCOL);
        }
        try {
            return Optional.of(new TraceExporter(settings));
        } catch (RuntimeException e) {
            // The SDK quotes the value that it cannot read, which may be the collector's key.
            String why = String.valueOf(e.getMessage());
            for (Map.Entry<String, String> setting : settings.entrySet()) {
                if (setting.getKey().endsWith("_HEADERS") || setting.getKey().endsWith("_ENDPOINT")) {
                    why = why.replace(setting.getValue(), "$" + setting.getKey());
                }
            }
            return off(why);
        }
    }

    private static Optional<TraceExporter> off(String why) {
        LOG.log(System.Logger.Level.WARNING, "no traces are sent: " + why);
        return Optional.empty();
    }
}
