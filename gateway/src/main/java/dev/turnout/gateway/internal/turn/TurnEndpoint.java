package dev.turnout.gateway.internal.turn;

import dev.turnout.engine.internal.Engine;
import dev.turnout.engine.internal.Job;
import dev.turnout.gateway.internal.http.Caller;
import dev.turnout.gateway.internal.http.Endpoint;
import dev.turnout.gateway.internal.http.Refusal;
import dev.turnout.gateway.internal.http.Visit;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Receipt;

/** The path of a turn, in any of the three formats: route, call, relay, receipt. */
public record TurnEndpoint(Engine engine, Pacing pacing) implements Endpoint {
    @Override
    public void handle(Visit visit, Caller caller) throws Refusal {
        byte[] body = visit.jsonBody();
        Intake intake = Intake.of(engine.config(), visit.format(), body, caller);
        boolean stream = intake.request().stream();
        Job job = engine.begin(intake.config(), intake.offering(), intake.inbound(visit, caller, stream));
        visit.onDeparture(job::abandon);
        Outlet outlet = new Outlet(visit, caller, job.receiptId(), stream, pacing);
        Job.Delivery delivery;
        Receipt receipt;
        try {
            delivery = job.answer(job.route());
            outlet.begin(delivery);
            receipt = job.complete(delivery);
        } catch (Throwable thrown) {
            CallException failure = job.explain(thrown);
            receipt = job.fail(failure);
            outlet.fail(intake.alternatives(caller).addedTo(failure, receipt), receipt);
            return;
        }
        outlet.finish(delivery, receipt);
    }
}
