package dev.turnout.engine.internal.call;

import dev.turnout.engine.internal.config.DecisionTarget;
import dev.turnout.engine.internal.http.Fetch;
import dev.turnout.engine.internal.http.OutgoingRequest;
import dev.turnout.routing.CallException;
import dev.turnout.routing.CallException.Kind;
import dev.turnout.routing.Question;
import dev.turnout.routing.internal.price.Tariff.Charge;
import dev.turnout.routing.internal.turn.TurnHost;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.billing.BillingOptions;
import dev.turnout.wire.internal.error.ProviderError;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** One question to a decision model, in one attempt. */
final class DecisionModelCall extends AsyncCall<Question.Answer> implements TurnHost.DecisionCall {
    /** These APIs take no output limit. They answer with a few numbers, and this is reserved for them. */
    private static final int OUTPUT_TOKENS = 256;

    private record Reading(Bill bill, Question.@Nullable Answer answer) {}

    private final DecisionTarget target;
    private final Question question;
    private final HttpModelCaller caller;

    DecisionModelCall(DecisionTarget target, Question question, HttpModelCaller caller) {
        super(target);
        this.target = target;
        this.question = question;
        this.caller = caller;
    }

    @Override
    public Question.Answer await() throws CallException {
        return result();
    }

    @Override
    Question.Answer run() throws CallException {
        pause(Duration.ZERO);
        byte[] body = DecisionCodec.encode(target, question);
        ReservedAttempt reservation =
                reserve(caller, payer -> CostBound.of(target, BillingOptions.NONE, body.length, OUTPUT_TOKENS, payer));
        long start = System.nanoTime();
        Fetch fetch = new Fetch(caller.providers().transport(), caller.context(), outgoing(body));
        onCancel(fetch::cancel);
        Reading reading = switch (fetch.await()) {
            case Fetch.Response response -> response.status() / 100 == 2 ? read(response) : refused(response);
            case Fetch.Broken(var transportError) ->
                failed(null, transportError.sent() ? charge(null) : Charge.UNBILLED, transportError.of(target.name()));
        };
        settle(reservation, start, reading.bill());
        if (reading.answer() == null) {
            throw Objects.requireNonNull(reading.bill().failure());
        }
        return reading.answer();
    }

    private OutgoingRequest outgoing(byte[] body) {
        DecisionTarget.Client client = target.client();
        Map<String, String> headers = Map.of(
                "content-type",
                "application/json",
                "authorization",
                "Bearer " + client.key().value());
        return new OutgoingRequest(
                "POST", client.endpoint(), client.connection(), headers, body, client.timeout(), client.timeout());
    }

    private Reading read(Fetch.Response response) {
        try {
            JsonNode body = Json.MAPPER.readTree(response.body().getBytes());
            Usage usage = DecisionCodec.usage(body);
            return new Reading(new Bill(response.status(), usage, charge(usage), null), DecisionCodec.decode(body));
        } catch (JacksonException e) {
            String message = target.name() + ": the reply holds no choice with probabilities";
            return failed(
                    response.status(), charge(null), new CallException(Kind.BAD_REPLY, 502, "upstream_error", message));
        }
    }

    private Reading refused(Fetch.Response response) {
        ProviderError error =
                ProviderError.parse(response.status(), response.body().getBytes());
        Kind kind = error.kind() == ProviderError.Kind.PLAN_LIMIT ? Kind.LIMIT : Kind.UNAVAILABLE;
        String code = caller.secrets().redact(error.code());
        String message = caller.secrets().redact(error.message());
        return failed(response.status(), Charge.UNBILLED, new CallException(kind, error.status(), code, message));
    }

    private Charge charge(@Nullable Usage usage) {
        return target.tariff().charge(usage, caller.now());
    }

    private static Reading failed(@Nullable Integer status, Charge charge, CallException failure) {
        return new Reading(new Bill(status, null, charge, failure), null);
    }
}
