package dev.turnout.gateway.internal;

import dev.turnout.engine.internal.Engine;
import dev.turnout.engine.internal.http.OutOfBudgetException;
import dev.turnout.gateway.internal.http.Endpoint;
import dev.turnout.gateway.internal.http.Endpoints;
import dev.turnout.gateway.internal.http.Refusal;
import dev.turnout.gateway.internal.http.Visit;
import dev.turnout.gateway.internal.metrics.Metrics;
import dev.turnout.gateway.internal.recorder.Recorder;
import dev.turnout.gateway.internal.recorder.ScoreEndpoint;
import dev.turnout.gateway.internal.report.OldClaudeWarning;
import dev.turnout.gateway.internal.stats.SessionStatsEndpoint;
import dev.turnout.gateway.internal.stats.Statistics;
import dev.turnout.wire.internal.Json;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Watches an engine's turns, and answers for what it saw. */
final class Monitoring {
    private final Engine engine;
    private final Statistics statistics = new Statistics();
    private final CompletableFuture<Metrics> metrics;
    private volatile @Nullable Recorder recorder;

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

    void recordTo(Recorder next) {
        recorder = next;
        engine.recordTo(next);
    }

    /** An endpoint for turns whose refusals are counted too, although they leave no receipt. */
    Endpoint counting(Endpoint turns) {
        return (visit, caller) -> {
            try {
                turns.handle(visit, caller);
            } catch (Refusal refusal) {
                metrics.join().refused(refusal.error().status());
                throw refusal;
            } catch (OutOfBudgetException refused) {
                metrics.join().refused(Refusal.of(refused).error().status());
                throw refused;
            }
        };
    }

    Endpoints addTo(Endpoints endpoints) {
        return endpoints
                .add(
                        "GET",
                        "/v1/stats",
                        Endpoint.forAdmins((visit, caller) -> visit.json(statistics.toJson(engine.config()))))
                .add("POST", "/v1/stats/reset", Endpoint.forAdmins((visit, caller) -> reset(visit)))
                .add(
                        "GET",
                        "/v1/routing/session-stats",
                        Endpoint.forOwners(
                                new SessionStatsEndpoint(engine.ledger().receipts())))
                .add(
                        "POST",
                        "/v1/sessions/*/score",
                        Endpoint.forOwners((visit, caller) -> new ScoreEndpoint(recorder).handle(visit, caller)))
                .add("GET", "/metrics", Endpoint.forAdmins((visit, caller) -> scrape(visit)));
    }

    private void reset(Visit visit) {
        statistics.reset();
        visit.json(Json.object().put("status", "reset"));
    }

    private void scrape(Visit visit) {
        visit.send(
                200,
                Map.of("content-type", Metrics.CONTENT_TYPE),
                metrics.join().scrape());
    }
}
