package dev.turnout.gateway.internal.turn;

import dev.turnout.engine.internal.Inbound;
import dev.turnout.engine.internal.allowance.Alternatives;
import dev.turnout.engine.internal.config.Config;
import dev.turnout.engine.internal.config.Offering;
import dev.turnout.gateway.internal.http.Caller;
import dev.turnout.gateway.internal.http.Refusal;
import dev.turnout.gateway.internal.http.Visit;
import dev.turnout.wire.Format;
import dev.turnout.wire.internal.WireException;
import dev.turnout.wire.internal.request.ClientRequest;
import java.util.List;
import java.util.stream.Collectors;

/** A request that parses, and the route that its model name reaches for this caller. */
record Intake(Config config, Offering offering, ClientRequest request) {
    private static final int MAX_QUOTED = 200;

    static Intake of(Config config, Format format, byte[] body, Caller caller) throws Refusal {
        ClientRequest request;
        try {
            request = ClientRequest.parse(format, body);
        } catch (WireException e) {
            // The message opens with the place, and Switchyard gives a bad model name a code of its own.
            String message = String.valueOf(e.getMessage());
            throw Refusal.invalid(
                    400, message.startsWith("model ") ? "invalid_request_error" : "invalid_body", message);
        }
        String model = request.model();
        Offering offering = config.routes().find(model).orElse(null);
        if (offering != null && caller.mayUse(offering.id())) {
            return new Intake(config, offering, request);
        }
        String known = config.routes().all().stream()
                .map(Offering::id)
                .filter(caller::mayUse)
                .collect(Collectors.joining(", "));
        String quoted = "`" + model.substring(0, Math.min(model.length(), MAX_QUOTED)) + "`";
        throw offering == null
                ? new Refusal(
                        404,
                        "model_not_found",
                        "model_not_found",
                        "no route is named " + quoted + "; use one of: " + known)
                : Refusal.forbidden("route_not_allowed", "this key may not use " + quoted + "; use one of: " + known);
    }

    Alternatives alternatives(Caller caller) {
        List<Offering> routes = config.routes().all().stream()
                .filter(route -> caller.mayUse(route.id()))
                .toList();
        return new Alternatives(routes, offering, request, caller.spending());
    }

    Inbound inbound(Visit visit, Caller caller, boolean stream) {
        return new Inbound(
                request,
                stream,
                caller.withoutOwnKey(visit.headers()),
                caller.name(),
                caller.spending(),
                visit.context());
    }
}
