package dev.turnout.gateway.internal.turn;

import dev.turnout.engine.internal.Engine;
import dev.turnout.engine.internal.Job;
import dev.turnout.engine.internal.config.ModelTarget;
import dev.turnout.gateway.internal.http.Caller;
import dev.turnout.gateway.internal.http.Endpoint;
import dev.turnout.gateway.internal.http.Refusal;
import dev.turnout.gateway.internal.http.Visit;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Outcome;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.Target;
import dev.turnout.routing.internal.turn.Route;
import dev.turnout.wire.Format;
import dev.turnout.wire.internal.Json;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.util.RawValue;

/** Routes a turn as usual, and leaves the final call to the client. */
public record DecisionEndpoint(Engine engine) implements Endpoint {
    private static final Set<String> FIELDS = Set.of("input_format", "request");

    @Override
    public void handle(Visit visit, Caller caller) throws Refusal {
        Intake intake = intake(visit.jsonBody(), caller);
        Job job = engine.begin(intake.config(), intake.offering(), intake.inbound(visit, caller, false));
        visit.onDeparture(job::abandon);
        ObjectNode body = Json.object();
        Receipt receipt;
        try {
            receipt = decide(job, intake, body);
        } catch (Throwable thrown) {
            CallException failure = job.explain(thrown);
            Receipt failed = job.fail(failure);
            Failures.send(intake.alternatives(caller).addedTo(failure, failed), failed, visit, caller);
            return;
        }
        body.putRawValue("route", new RawValue(receipt.toJson()));
        visit.send(200, TurnHeaders.of(receipt, caller), Json.MAPPER.writeValueAsBytes(body));
    }

    private static Receipt decide(Job job, Intake intake, ObjectNode body) throws CallException {
        return switch (job.routeOnly()) {
            case Outcome.Send send -> {
                describe(
                        body,
                        intake,
                        send.candidates().getFirst(),
                        standIns(send, intake.offering().route()));
                yield job.decided(send);
            }
            case Outcome.Serve serve -> {
                Job.Delivery delivery = job.answer(serve);
                describe(body, intake, Objects.requireNonNull(delivery.call()).target(), List.of());
                Receipt receipt = job.complete(delivery);
                JsonNode response = Json.MAPPER.readTree(delivery.feed().relay().finish(receipt.toJson()));
                body.set("response", ((ObjectNode) response).without("route"));
                yield receipt;
            }
            case Outcome.Say unused ->
                throw new CallException(
                        CallException.Kind.REJECTED,
                        500,
                        "server_error",
                        "route " + intake.offering().id() + " answers by itself, so there is no target to name");
        };
    }

    private static List<Target> standIns(Outcome.Send send, Route route) {
        if ("forced".equals(send.decision().source())) {
            return List.of();
        }
        return Objects.requireNonNullElse(route.fallbacks(), send.candidates());
    }

    private static void describe(ObjectNode body, Intake intake, Target selected, List<Target> standIns) {
        TargetCards cards = new TargetCards(intake.config().secrets());
        body.set("selected", cards.of((ModelTarget) selected));
        ArrayNode fallbacks = body.putArray("fallbacks");
        standIns.stream()
                .distinct()
                .filter(target -> !target.equals(selected))
                .forEach(target -> fallbacks.add(cards.of((ModelTarget) target)));
    }

    private Intake intake(byte[] body, Caller caller) throws Refusal {
        JsonNode envelope;
        try {
            envelope = Json.MAPPER.readTree(body);
        } catch (JacksonException e) {
            throw Refusal.invalid(400, "invalid_body", "the body is not JSON: " + e.getOriginalMessage());
        }
        if (!Set.copyOf(envelope.propertyNames()).equals(FIELDS)
                || !envelope.path("request").isObject()) {
            throw Refusal.invalid(422, "invalid_body", "send exactly `input_format` and the object `request`");
        }
        String name = envelope.path("input_format").stringValue("");
        Format format = Stream.of(Format.values())
                .filter(known -> known.key().equals(name))
                .findFirst()
                .orElseThrow(() -> Refusal.invalid(
                        422,
                        "invalid_body",
                        "`input_format` must be one of "
                                + Stream.of(Format.values()).map(Format::key).toList()));
        return Intake.of(engine.config(), format, Json.MAPPER.writeValueAsBytes(envelope.path("request")), caller);
    }
}
