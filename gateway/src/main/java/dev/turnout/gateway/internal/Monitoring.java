package dev.turnout.gateway.internal;

import dev.turnout.engine.internal.Engine;
import dev.turnout.engine.internal.http.OutOfBudgetException;
import dev.turnout.gateway.internal.http.ApiException;
import dev.turnout.gateway.internal.http.Endpoint;
import dev.turnout.gateway.internal.http.Endpoints;
import dev.turnout.gateway.internal.http.HttpExchange;
import dev.turnout.gateway.internal.monitoring.Metrics;
import dev.turnout.gateway.internal.monitoring.OldClaudeWarning;
import dev.turnout.gateway.internal.monitoring.SessionStatsEndpoint;
import dev.turnout.gateway.internal.monitoring.Statistics;
import dev.turnout.gateway.internal.recorder.ScoreEndpoint;
import dev.turnout.gateway.internal.recorder.SessionRecorder;
import dev.turnout.wire.internal.Json;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Watches an engine's turns, and answers for what it saw. */
final class Monitoring {
    private final Engine engine;
    private final Statistics statistics = new Statistics();
    private final CompletableFuture<Metrics> metrics;
    private volatile @Nullable SessionRecorder recorder;

    Monitoring(Engine engine) {
        this.engine = engine;
        // Loading the Prometheus client need not hold up the start.
        this.metrics = CompletableFuture.supplyAsync(() -> new Metrics(engine), Thread::startVirtualThread);
        engine.observe(statistics);
        engine.observe(report -> metrics.join().add(report));
        engine.observe(new OldClaudeWarning());
    }

    Statistics statistics() {
        return statistics;
    }

    void recordTo(SessionRecorder next) {
        recorder = next;
        engine.recordTo(next);
    }

    /** An endpoint for turns whose refusals are counted too, although they leave no receipt. */
    Endpoint counting(Endpoint turns) {
        return (exchange, caller) -> {
            try {
                turns.handle(exchange, caller);
            } catch (ApiException refusal) {
                metrics.join().refused(refusal.error().status());
                throw refusal;
            } catch (OutOfBudgetException refused) {
                metrics.join().refused(ApiException.of(refused).error().status());
                throw refused;
            }
        };
    }

    Endpoints addTo(Endpoints endpoints) {
        return endpoints
                .add(
                        "GET",
                        "/v1/stats",
                        Endpoint.forAdmins((exchange, caller) -> exchange.json(statistics.toJson(engine.config()))))
                .add("POST", "/v1/stats/reset", Endpoint.forAdmins((exchange, caller) -> reset(exchange)))
                .add(
                        "GET",
                        "/v1/routing/session-stats",
                        Endpoint.forOwners(
                                new SessionStatsEndpoint(engine.ledger().receipts())))
                .add(
                        "POST",
                        "/v1/sessions/*/score",
                        Endpoint.forOwners((exchange, caller) -> new ScoreEndpoint(recorder).handle(exchange, caller)))
                .add("GET", "/metrics", Endpoint.forAdmins((exchange, caller) -> scrape(exchange)));
    }

    private void reset(HttpExchange exchange) {
        statistics.reset();
        exchange.json(Json.object().put("status", "reset"));
    }

    private void scrape(HttpExchange exchange) {
        exchange.send(
                200,
                Map.of("content-type", Metrics.CONTENT_TYPE),
                metrics.join().scrape());
    }
}
