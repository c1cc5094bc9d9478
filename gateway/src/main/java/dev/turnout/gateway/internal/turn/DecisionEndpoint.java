package dev.turnout.gateway.internal.turn;

import dev.turnout.engine.internal.Engine;
import dev.turnout.engine.internal.EngineRequest;
import dev.turnout.engine.internal.call.LiveReply;
import dev.turnout.engine.internal.config.ModelTarget;
import dev.turnout.gateway.internal.http.ApiException;
import dev.turnout.gateway.internal.http.Caller;
import dev.turnout.gateway.internal.http.Endpoint;
import dev.turnout.gateway.internal.http.HttpExchange;
import dev.turnout.routing.Outcome;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.Target;
import dev.turnout.routing.internal.turn.HostCall;
import dev.turnout.routing.internal.turn.TurnResult;
import dev.turnout.wire.Format;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.protocol.Protocols;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Routes a turn as usual, and leaves the final call to the client. */
public record DecisionEndpoint(Engine engine) implements Endpoint {
    private static final Set<String> FIELDS = Set.of("input_format", "request");

    @Override
    public void handle(HttpExchange exchange, Caller caller) throws ApiException {
        ParsedRequest parsed = parse(exchange.jsonBody(), caller);
        AtomicReference<LiveReply> answer = new AtomicReference<>();
        ObjectNode body = Json.object();
        switch (parsed.newTurn(engine, EngineRequest.Kind.DECISION, exchange, caller, answer::set)
                .execute()) {
            case TurnResult.Decided<HostCall>(Outcome.Send send, Receipt receipt) -> {
                describe(
                        body,
                        parsed,
                        send.candidates().getFirst(),
                        "forced".equals(send.decision().source())
                                ? List.of()
                                : Objects.requireNonNullElse(
                                        parsed.routeConfig().route().fallbacks(), send.candidates()));
                TurnResponse.send(body, receipt, exchange, caller);
            }
            case TurnResult.Answered<HostCall> answered -> {
                describe(body, parsed, Objects.requireNonNull(answered.call()).target(), List.of());
                byte[] response = Objects.requireNonNull(answer.get())
                        .relay()
                        .finish(answered.receipt().toJson());
                TurnResponse.send(
                        body.set(
                                "response",
                                Json.MAPPER.readTree(response).asObject().without("route")),
                        answered.receipt(),
                        exchange,
                        caller);
            }
            case TurnResult.Failed<HostCall> failed ->
                TurnResponse.sendFailure(parsed.withSuggestions(failed, caller), failed.receipt(), exchange, caller);
        }
    }

    private static void describe(ObjectNode body, ParsedRequest parsed, Target selected, List<Target> standIns) {
        TargetDescription cards = new TargetDescription(parsed.config().secrets());
        body.set("selected", cards.of((ModelTarget) selected));
        ArrayNode fallbacks = body.putArray("fallbacks");
        standIns.stream()
                .distinct()
                .filter(target -> !target.equals(selected))
                .forEach(target -> fallbacks.add(cards.of((ModelTarget) target)));
    }

    private ParsedRequest parse(byte[] body, Caller caller) throws ApiException {
        JsonNode envelope;
        try {
            envelope = Json.MAPPER.readTree(body);
        } catch (JacksonException e) {
            throw ApiException.invalid(400, "invalid_body", "the body is not JSON: " + e.getOriginalMessage());
        }
        if (!Set.copyOf(envelope.propertyNames()).equals(FIELDS)
                || !envelope.path("request").isObject()) {
            throw ApiException.invalid(422, "invalid_body", "send exactly `input_format` and the object `request`");
        }
        String name = envelope.path("input_format").stringValue("");
        List<String> known = Protocols.served().stream()
                .map(protocol -> protocol.format().key())
                .toList();
        if (!known.contains(name)) {
            throw ApiException.invalid(422, "invalid_body", "`input_format` must be one of " + known);
        }
        return ParsedRequest.of(
                engine.config(), new Format(name), Json.MAPPER.writeValueAsBytes(envelope.path("request")), caller);
    }
}
