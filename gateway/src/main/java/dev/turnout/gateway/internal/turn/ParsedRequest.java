package dev.turnout.gateway.internal.turn;

import dev.turnout.engine.internal.Engine;
import dev.turnout.engine.internal.EngineRequest;
import dev.turnout.engine.internal.allowance.RouteSuggestions;
import dev.turnout.engine.internal.call.LiveReply;
import dev.turnout.engine.internal.config.RouteConfig;
import dev.turnout.engine.internal.config.RouteTable;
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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A request that parses, and the route that its model name reaches for this caller. The target is set where that name is {@code ROUTE:TARGET}. */
record ParsedRequest(
        RoutesConfig config,
        RouteConfig routeConfig,
        ClientRequest request,
        @Nullable String target) {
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
        RouteTable.Forced forced = config.routes().forced(model).orElse(null);
        RouteConfig routeConfig =
                forced != null ? forced.route() : config.routes().find(model).orElse(null);
        if (routeConfig != null && caller.mayUse(routeConfig.id())) {
            return new ParsedRequest(config, routeConfig, request, forced == null ? null : forced.target());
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
                        "no route is named " + quoted + "; use one of: " + known + forcing(config, model, caller))
                : ApiException.forbidden(
                        "route_not_allowed", "this key may not use " + quoted + "; use one of: " + known);
    }

    /** The names that force the targets which the caller may have meant. */
    private static String forcing(RoutesConfig config, String model, Caller caller) {
        String names = config.routes().all().stream()
                .filter(route -> caller.mayUse(route.id()))
                .flatMap(route -> route.answerers().stream()
                        .filter(target -> target.name().equals(model) || model.startsWith(route.id() + ":"))
                        .map(target -> route.id() + ":" + target.name()))
                .collect(Collectors.joining(", "));
        return names.isEmpty() ? "" : ". To force a target, use one of: " + names;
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
        Map<String, String> headers = new HashMap<>(caller.withoutOwnKey(exchange.headers()));
        if (target != null) {
            headers.put(EngineRequest.FORCE_HEADER, target);
        }
        return new EngineRequest(
                kind,
                routeConfig,
                Request.from(request),
                ClientIdentity.of(
                        name -> headers.getOrDefault(name, name.equals("session_id") ? request.session() : null)),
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
