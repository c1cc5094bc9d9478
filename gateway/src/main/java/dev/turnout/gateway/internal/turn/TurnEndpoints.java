package dev.turnout.gateway.internal.turn;

import dev.turnout.engine.internal.Engine;
import dev.turnout.engine.internal.EngineRequest;
import dev.turnout.engine.internal.call.AuxiliaryCall;
import dev.turnout.gateway.internal.http.ApiException;
import dev.turnout.gateway.internal.http.Caller;
import dev.turnout.gateway.internal.http.HttpExchange;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.internal.turn.HostCall;
import dev.turnout.routing.internal.turn.RealTurn;
import dev.turnout.routing.internal.turn.TurnResult;
import dev.turnout.wire.internal.Json;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/** The endpoints that clients of every protocol call: a turn, a compaction, and a count of tokens. */
public record TurnEndpoints(Engine engine, ClientTimeouts timeouts) {
    public void answer(HttpExchange exchange, Caller caller) throws ApiException {
        ParsedRequest parsed = parse(exchange, caller);
        boolean stream = parsed.request().stream();
        TurnResponse response = new TurnResponse(exchange, caller, stream, timeouts);
        RealTurn<HostCall> turn = parsed.newTurn(
                engine,
                stream ? EngineRequest.Kind.STREAMED : EngineRequest.Kind.BUFFERED,
                exchange,
                caller,
                response::relay);
        response.open(turn.id());
        TurnResult<HostCall> result = turn.execute();
        if (result instanceof TurnResult.Failed<HostCall> failed) {
            response.fail(parsed.withSuggestions(failed, caller), failed.receipt());
        } else {
            response.finish(result.receipt());
        }
    }

    /** Compaction costs money, so it is a turn. */
    public void compact(HttpExchange exchange, Caller caller) throws ApiException {
        ParsedRequest parsed = parse(exchange, caller);
        TurnResult<HostCall> result = parsed.newTurn(
                        engine, EngineRequest.Kind.COMPACTION, exchange, caller, unused -> {})
                .execute();
        if (result instanceof TurnResult.Answered<HostCall>(var reply, AuxiliaryCall call, Receipt receipt)) {
            TurnResponse.send(call.response(), receipt, exchange, caller);
        } else {
            TurnResponse.sendFailure(
                    parsed.withSuggestions((TurnResult.Failed<?>) result, caller), result.receipt(), exchange, caller);
        }
    }

    public void countTokens(HttpExchange exchange, Caller caller) throws ApiException {
        ParsedRequest parsed = parse(exchange, caller);
        try {
            ObjectNode count = engine.countTokens(
                    parsed.config(),
                    parsed.asking(EngineRequest.Kind.BUFFERED, exchange, caller),
                    exchange.context(),
                    exchange::onDisconnect);
            exchange.send(
                    200,
                    count.has("estimated") ? Map.of("x-turnout-estimated", "true") : Map.of(),
                    Json.MAPPER.writeValueAsBytes(count));
        } catch (CallException e) {
            throw new ApiException(ClientErrors.forClient(e, exchange.format()), e.headers());
        }
    }

    private ParsedRequest parse(HttpExchange exchange, Caller caller) throws ApiException {
        byte[] body = exchange.jsonBody();
        return ParsedRequest.of(engine.config(), exchange.format(), body, caller);
    }
}
