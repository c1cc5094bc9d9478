package dev.turnout.gateway.internal;

import static dev.turnout.gateway.internal.http.Endpoint.forOwners;

import dev.turnout.engine.internal.Engine;
import dev.turnout.engine.internal.plan.UpstreamPlans;
import dev.turnout.gateway.internal.http.ApiException;
import dev.turnout.gateway.internal.http.Caller;
import dev.turnout.gateway.internal.http.Endpoint;
import dev.turnout.gateway.internal.http.Endpoints;
import dev.turnout.gateway.internal.http.HttpExchange;
import dev.turnout.gateway.internal.http.RateLimitedEndpoint;
import dev.turnout.gateway.internal.turn.ClientTimeouts;
import dev.turnout.gateway.internal.turn.DecisionEndpoint;
import dev.turnout.gateway.internal.turn.RawProxy;
import dev.turnout.gateway.internal.turn.TurnEndpoints;
import dev.turnout.ledger.internal.RateLimiter;
import dev.turnout.wire.internal.protocol.ClientProtocol;
import dev.turnout.wire.internal.protocol.Protocol;
import dev.turnout.wire.internal.protocol.Protocols;
import java.util.Map;
import java.util.Optional;

/** The list of endpoints. */
final class Api {
    private Api() {}

    static Endpoints of(Engine engine, ClientTimeouts timeouts, Monitoring monitoring) {
        RateLimiter limiter = engine.ledger().rateLimiter();
        TurnEndpoints turns = new TurnEndpoints(engine, timeouts);
        RecordEndpoints records = new RecordEndpoints(engine);
        BillingEndpoints billing = new BillingEndpoints(engine);
        Endpoints endpoints = monitoring.addTo(new Endpoints(new RawProxy(engine)));
        Map<Protocol.Operation, Endpoint> operations = Map.of(
                Protocol.Operation.GENERATE,
                monitoring.counting(new RateLimitedEndpoint(limiter, turns::answer)),
                Protocol.Operation.COMPACT,
                new RateLimitedEndpoint(limiter, turns::compact),
                Protocol.Operation.COUNT_TOKENS,
                turns::countTokens);
        for (ClientProtocol protocol : Protocols.served()) {
            operations.forEach((operation, endpoint) -> Optional.ofNullable(protocol.servedPath(operation))
                    .ifPresent(path -> endpoints.add("POST", path, endpoint)));
        }
        return endpoints
                .add("POST", "/v1/decision", new RateLimitedEndpoint(limiter, new DecisionEndpoint(engine)))
                .add("GET", "/v1/responses", Api::noWebSocket)
                .add("GET", "/v1/models", new ModelsEndpoint(engine))
                .add("GET", "/v1/launches/*", new LaunchesEndpoint(engine))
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

    private static void dashboardOnly(HttpExchange exchange, Caller caller) throws ApiException {
        throw ApiException.notFound(
                "endpoint_not_found", "only the dashboard is here, at /ui; `turnout serve` runs a gateway");
    }

    /** Codex tries a WebSocket first. On 426 it falls back at once; on 404 only after seven attempts. */
    private static void noWebSocket(HttpExchange exchange, Caller caller) throws ApiException {
        throw ApiException.invalid(426, "websocket_unsupported", "WebSockets are not offered; use POST");
    }
}
