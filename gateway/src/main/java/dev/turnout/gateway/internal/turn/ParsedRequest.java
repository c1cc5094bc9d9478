package dev.turnout.gateway.internal.turn;

import dev.turnout.engine.internal.Engine;
import dev.turnout.engine.internal.EngineRequest;
import dev.turnout.engine.internal.allowance.RouteSuggestions;
import dev.turnout.engine.internal.call.LiveReply;
import dev.turnout.engine.internal.config.RouteConfig;
import dev.turnout.engine.internal.config.RoutesConfig;
import dev.turnout.gateway.internal.http.ApiException;
import dev.turnout.gateway.internal.http.Caller;
import dev.turnout.gateway.internal.http.HttpExchange;
import dev.turnout.routing.CallException;
import dev.turnout.routing.internal.session.ClientIdentity;
import dev.turnout.routing.internal.turn.HostCall;
import dev.turnout.routing.internal.turn.RealTurn;
import dev.turnout.routing.internal.turn.TurnResult;
import dev.turnout.wire.Format;
import dev.turnout.wire.Request;
import dev.turnout.wire.internal.Texts;
import dev.turnout.wire.internal.WireException;
import dev.turnout.wire.internal.request.ClientRequest;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** A request that parses, and the route that its model name reaches for this caller. */
record ParsedRequest(RoutesConfig config, RouteConfig routeConfig, ClientRequest request) {
    private static final int MAX_QUOTED = 200;

    static ParsedRequest of(RoutesConfig config, Format format, byte[] body, Caller caller) throws ApiException {
        ClientRequest request;
        try {
            request = ClientRequest.parse(format, body);
        } catch (WireException e) {
            // Switchyard gives a bad model name a code of its own.
            throw ApiException.invalid(
                    400,
                    e.field().equals("model") ? "invalid_request_error" : "invalid_body",
                    String.valueOf(e.getMessage()));
        }
        String model = request.model();
        RouteConfig routeConfig = config.routes().find(model).orElse(null);
        if (routeConfig != null && caller.mayUse(routeConfig.id())) {
            return new ParsedRequest(config, routeConfig, request);
        }
        String known = config.routes().all().stream()
                .map(RouteConfig::id)
                .filter(caller::mayUse)
                .collect(Collectors.joining(", "));
        String quoted = "`" + Texts.start(model, MAX_QUOTED) + "`";
        throw routeConfig == null
                ? new ApiException(
                        404,
                        "model_not_found",
                        "model_not_found",
                        "no route is named " + quoted + "; use one of: " + known)
                : ApiException.forbidden(
                        "route_not_allowed", "this key may not use " + quoted + "; use one of: " + known);
    }

    /** A failure with the routes that the caller could use instead, where that would help. */
    CallException withSuggestions(TurnResult.Failed<?> failed, Caller caller) {
        List<RouteConfig> routes = config.routes().all().stream()
                .filter(route -> caller.mayUse(route.id()))
                .toList();
        return new RouteSuggestions(routes, routeConfig, request, caller.spending())
                .addedTo(failed.failure(), failed.receipt());
    }

    EngineRequest asking(EngineRequest.Kind kind, HttpExchange exchange, Caller caller) {
        Map<String, String> headers = caller.withoutOwnKey(exchange.headers());
        return new EngineRequest(
                kind,
                routeConfig,
                Request.from(request),
                ClientIdentity.of(headers::get),
                caller.name(),
                null,
                caller.spending(),
                headers);
    }

    /** A turn that ends if the client leaves. */
    RealTurn<HostCall> newTurn(
            Engine engine, EngineRequest.Kind kind, HttpExchange exchange, Caller caller, Consumer<LiveReply> client) {
        RealTurn<HostCall> turn = engine.newTurn(config, asking(kind, exchange, caller), exchange.context(), client);
        exchange.onDisconnect(turn::abandon);
        return turn;
    }
}
