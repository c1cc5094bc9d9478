package dev.turnout.gateway.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.engine.internal.Engine;
import dev.turnout.gateway.internal.http.ApiException;
import dev.turnout.gateway.internal.http.Caller;
import dev.turnout.gateway.internal.http.Endpoints;
import dev.turnout.gateway.internal.http.HttpExchange;
import dev.turnout.routing.Receipt;
import dev.turnout.wire.internal.Json;
import java.util.Map;
import java.util.Objects;

/** Receipts and sessions by id. Someone else's look as if they did not exist. */
record RecordEndpoints(Engine engine) {
    void receipt(HttpExchange exchange, Caller caller) throws ApiException {
        Receipt receipt = engine.ledger()
                .receipts()
                .find(Endpoints.id(exchange))
                .filter(found -> caller.admin() || Objects.equals(found.key(), caller.name()))
                .orElseThrow(() -> ApiException.notFound(
                        "receipt_not_found",
                        "there is no such receipt; take the id from x-turnout-receipt-id once the answer has ended"));
        exchange.send(200, Map.of(), receipt.toJson().getBytes(UTF_8));
    }

    void forgetSession(HttpExchange exchange, Caller caller) throws ApiException {
        String id = Endpoints.id(exchange);
        if (!(caller.admin() ? engine.sessions().forget(id) : engine.sessions().forget(id, caller.name()))) {
            throw ApiException.notFound(
                    "session_not_found", "no state is kept for that session; take its id from a receipt");
        }
        exchange.json(Json.object().put("id", id).put("deleted", true));
    }
}
