package dev.turnout.gateway.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.engine.internal.Engine;
import dev.turnout.gateway.internal.http.Caller;
import dev.turnout.gateway.internal.http.Endpoints;
import dev.turnout.gateway.internal.http.Refusal;
import dev.turnout.gateway.internal.http.Visit;
import dev.turnout.routing.Receipt;
import dev.turnout.wire.internal.Json;
import java.util.Map;
import java.util.Objects;

/** Receipts and sessions by id. Someone else's look as if they did not exist. */
record RecordEndpoints(Engine engine) {
    void receipt(Visit visit, Caller caller) throws Refusal {
        Receipt receipt = engine.ledger()
                .receipts()
                .find(Endpoints.id(visit))
                .filter(found -> caller.admin() || Objects.equals(found.key(), caller.name()))
                .orElseThrow(() -> Refusal.notFound(
                        "receipt_not_found",
                        "there is no such receipt; take the id from x-turnout-receipt-id once the answer has ended"));
        visit.send(200, Map.of(), receipt.toJson().getBytes(UTF_8));
    }

    void forgetSession(Visit visit, Caller caller) throws Refusal {
        String id = Endpoints.id(visit);
        if (!(caller.admin() ? engine.sessions().forget(id) : engine.sessions().forget(id, caller.name()))) {
            throw Refusal.notFound(
                    "session_not_found", "no state is kept for that session; take its id from a receipt");
        }
        visit.json(Json.object().put("id", id).put("deleted", true));
    }
}
