package dev.turnout.cli.internal.serve;

import dev.turnout.cli.internal.common.Console;
import dev.turnout.cli.internal.common.TerminalText;
import dev.turnout.gateway.internal.Gateway;
import dev.turnout.gateway.internal.monitoring.RoutingLog;
import dev.turnout.gateway.internal.trace.Traces;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where {@code serve} reports its turns: the console, a routing log and traces. Close it after the gateway. */
final class TurnOutputs implements AutoCloseable {
    private static final Set<String> YES = Set.of("1", "true", "yes", "on");

    private final Verbosity verbosity;
    private final boolean theoreticalCache;
    private final @Nullable RoutingLog log;
    private final Traces traces;

    TurnOutputs(Map<String, String> environment, @Nullable Path routingLog, PrintWriter err) {
        verbosity =
                Verbosity.of(environment.getOrDefault("RUST_LOG", ""), warning -> err.println("warning: " + warning));
        if (environment.containsKey("RUST_LOG")) {
            verbosity.apply();
        }
        theoreticalCache = YES.contains(environment
                .getOrDefault("SWITCHYARD_THEORETICAL_CACHE", "")
                .strip()
                .toLowerCase(Locale.ROOT));
        log = routingLog == null ? null : new RoutingLog(routingLog);
        traces = new Traces(environment);
    }

    void watch(Gateway gateway, Console console) {
        if (verbosity.includes(Verbosity.INFO)) {
            gateway.engine().observe(report -> console.println(ServeMessages.of(report)));
        }
        if (verbosity.includes(Verbosity.DEBUG)) {
            gateway.engine()
                    .observe(report ->
                            console.println(TerminalText.inert(report.receipt().toJson())));
        }
        if (theoreticalCache) {
            gateway.estimateCacheHits();
        }
        if (log != null) {
            gateway.engine().observe(log);
        }
        gateway.engine().observe(traces);
    }

    @Override
    public void close() {
        if (log != null) {
            log.close();
        }
        traces.close();
    }
}
