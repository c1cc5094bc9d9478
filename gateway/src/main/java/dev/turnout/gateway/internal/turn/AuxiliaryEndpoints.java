package dev.turnout.gateway.internal.turn;

import dev.turnout.engine.internal.Auxiliary;
import dev.turnout.engine.internal.Engine;
import dev.turnout.gateway.internal.http.Caller;
import dev.turnout.gateway.internal.http.Refusal;
import dev.turnout.gateway.internal.http.Visit;
import dev.turnout.routing.CallException;
import dev.turnout.wire.internal.Json;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/** Token counting and compaction. */
public record AuxiliaryEndpoints(Engine engine) {
    public void countTokens(Visit visit, Caller caller) throws Refusal {
        try {
            ObjectNode count = auxiliary(visit, caller).countTokens();
            Map<String, String> headers = count.has("estimated") ? Map.of("x-turnout-estimated", "true") : Map.of();
            visit.send(200, headers, Json.MAPPER.writeValueAsBytes(count));
        } catch (CallException e) {
            throw new Refusal(Failures.forClient(e, visit.format()), e.headers());
        }
    }

    public void compact(Visit visit, Caller caller) throws Refusal {
        try {
            ObjectNode compacted = auxiliary(visit, caller).compact();
            Map<String, String> headers =
                    Map.of(TurnHeaders.RECEIPT_ID, compacted.at("/route/id").asString());
            visit.send(200, headers, Json.MAPPER.writeValueAsBytes(compacted));
        } catch (CallException e) {
            throw new Refusal(Failures.forClient(e, visit.format()), e.headers());
        }
    }

    private Auxiliary auxiliary(Visit visit, Caller caller) throws Refusal {
        byte[] body = visit.jsonBody();
        Intake intake = Intake.of(engine.config(), visit.format(), body, caller);
        return new Auxiliary(
                engine, intake.config(), intake.offering(), intake.inbound(visit, caller, false), visit::onDeparture);
    }
}
