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
            ObjectNode count = auxiliary(intake(visit, caller), visit, caller).countTokens();
            Map<String, String> headers = count.has("estimated") ? Map.of("x-turnout-estimated", "true") : Map.of();
            visit.send(200, headers, Json.MAPPER.writeValueAsBytes(count));
        } catch (CallException e) {
            throw new Refusal(Failures.forClient(e, visit.format()), e.headers());
        }
    }

    public void compact(Visit visit, Caller caller) throws Refusal {
        Intake intake = intake(visit, caller);
        try {
            switch (auxiliary(intake, visit, caller).compact()) {
                case Auxiliary.Compaction.Done(var body, var receipt) ->
                    visit.send(200, TurnHeaders.of(receipt, caller), Json.MAPPER.writeValueAsBytes(body));
                case Auxiliary.Compaction.Failed(var failure, var receipt) ->
                    Failures.send(intake.alternatives(caller).addedTo(failure, receipt), receipt, visit, caller);
            }
        } catch (CallException e) {
            throw new Refusal(Failures.forClient(e, visit.format()), e.headers());
        }
    }

    private Intake intake(Visit visit, Caller caller) throws Refusal {
        byte[] body = visit.jsonBody();
        return Intake.of(engine.config(), visit.format(), body, caller);
    }

    private Auxiliary auxiliary(Intake intake, Visit visit, Caller caller) {
        return new Auxiliary(
                engine, intake.config(), intake.offering(), intake.inbound(visit, caller, false), visit::onDeparture);
    }
}
