package dev.turnout.gateway.internal;

import static dev.turnout.gateway.internal.http.Endpoint.forOwners;

import dev.turnout.engine.internal.Engine;
import dev.turnout.engine.internal.plan.UpstreamPlans;
import dev.turnout.gateway.internal.http.Caller;
import dev.turnout.gateway.internal.http.Endpoint;
import dev.turnout.gateway.internal.http.Endpoints;
import dev.turnout.gateway.internal.http.RateLimitedEndpoint;
import dev.turnout.gateway.internal.http.Refusal;
import dev.turnout.gateway.internal.http.Visit;
import dev.turnout.gateway.internal.turn.AuxiliaryEndpoints;
import dev.turnout.gateway.internal.turn.DecisionEndpoint;
import dev.turnout.gateway.internal.turn.Pacing;
import dev.turnout.gateway.internal.turn.RawProxy;
import dev.turnout.gateway.internal.turn.TurnEndpoint;
import dev.turnout.ledger.internal.RateLimiter;

/** The list of endpoints. */
final class Api {
    private Api() {}

    static Endpoints of(Engine engine, Pacing pacing, Monitoring monitoring) {
        RateLimiter limiter = engine.ledger().rateLimiter();
        Endpoint turns = monitoring.counting(new RateLimitedEndpoint(limiter, new TurnEndpoint(engine, pacing)));
        RecordEndpoints records = new RecordEndpoints(engine);
        BillingEndpoints billing = new BillingEndpoints(engine);
        AuxiliaryEndpoints auxiliary = new AuxiliaryEndpoints(engine);
        return monitoring
                .addTo(new Endpoints(new RawProxy(engine)))
                .add("POST", "/v1/chat/completions", turns)
                .add("POST", "/v1/messages", turns)
                .add("POST", "/v1/responses", turns)
                .add("POST", "/v1/messages/count_tokens", auxiliary::countTokens)
                .add("POST", "/v1/responses/input_tokens", auxiliary::countTokens)
                .add("POST", "/v1/responses/compact", new RateLimitedEndpoint(limiter, auxiliary::compact))
                .add("POST", "/v1/decision", new RateLimitedEndpoint(limiter, new DecisionEndpoint(engine)))
                .add("GET", "/v1/responses", Api::noWebSocket)
                .add("GET", "/v1/models", new ModelsEndpoint(engine))
                .add("GET", UpstreamPlans.ACCOUNT, forOwners(billing::account))
                .add("PATCH", UpstreamPlans.SWITCH, billing::keepGoing)
                .add("POST", "/api/billing/credits", billing::grantCredit)
                .add("GET", "/v1/receipts/*", forOwners(records::receipt))
                .add("DELETE", "/v1/sessions/*", forOwners(records::forgetSession));
    }

    /** What the dashboard needs beside its own endpoints. */
    static Endpoints withoutTurns(Engine engine) {
        return new Endpoints(Api::dashboardOnly)
                .add("PATCH", UpstreamPlans.SWITCH, new BillingEndpoints(engine)::keepGoing);
    }

    private static void dashboardOnly(Visit visit, Caller caller) throws Refusal {
        throw Refusal.notFound(
                "endpoint_not_found", "only the dashboard is here, at /ui; `turnout serve` runs a gateway");
    }

    /** Codex tries a WebSocket first. On 426 it falls back at once; on 404 only after seven attempts. */
    private static void noWebSocket(Visit visit, Caller caller) throws Refusal {
        throw Refusal.invalid(426, "websocket_unsupported", "WebSockets are not offered; use POST");
    }
}
