package dev.turnout.engine.internal.call;

import dev.turnout.engine.internal.config.ModelTarget;
import dev.turnout.engine.internal.config.Secret;
import dev.turnout.engine.internal.http.Fetch;
import dev.turnout.engine.internal.http.OutgoingRequest;
import dev.turnout.routing.CallException;
import dev.turnout.routing.internal.price.Tariff;
import dev.turnout.routing.internal.turn.HostCall;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Request;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.ReplyShape;
import dev.turnout.wire.internal.billing.BillingReport;
import dev.turnout.wire.internal.error.ProviderError;
import dev.turnout.wire.internal.protocol.Protocol;
import dev.turnout.wire.internal.reply.Relay;
import dev.turnout.wire.internal.reply.ReplyEnding;
import dev.turnout.wire.internal.request.CallOptions;
import dev.turnout.wire.internal.request.UpstreamRequest;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** One attempt to have a provider count a request's tokens, or compact its history. */
public final class AuxiliaryCall extends AsyncCall<ObjectNode> implements HostCall {
    private static final Duration SILENCE = Duration.ofMinutes(10);

    /** Compaction takes no output limit, so the most that any model writes is reserved. */
    private static final int LONGEST_OUTPUT = 128_000;

    private final ModelTarget target;
    private final Protocol.Operation operation;
    private final UpstreamRequest body;
    private final HttpModelCaller caller;
    private volatile ObjectNode response = Json.object();
    private volatile Reply reply = Reply.of("");

    private AuxiliaryCall(ModelTarget target, Protocol.Operation operation, Request request, HttpModelCaller caller) {
        super(target);
        this.target = target;
        this.operation = operation;
        this.caller = caller;
        this.body = UpstreamRequest.build(
                request,
                target.judging(),
                new CallOptions(CallOptions.Mode.COUNT, caller.signatures(), null),
                caller.cache());
    }

    public static AuxiliaryCall start(
            ModelTarget target, Protocol.Operation operation, Request request, HttpModelCaller caller) {
        AuxiliaryCall call = new AuxiliaryCall(target, operation, request, caller);
        call.start();
        return call;
    }

    /** The provider's response. */
    public ObjectNode body() throws CallException {
        return result();
    }

    /** The same, of a call that is known to have succeeded. */
    public ObjectNode response() {
        return response;
    }

    @Override
    public ModelTarget target() {
        return target;
    }

    @Override
    public void awaitOutput() throws CallException {
        result();
    }

    @Override
    public Reply await() throws CallException {
        result();
        return reply;
    }

    @Override
    public List<String> changes() {
        return body.changes();
    }

    @Override
    ObjectNode run() throws CallException {
        int output = Objects.requireNonNullElse(target.judging().maxOutputTokens(), LONGEST_OUTPUT);
        Secret key = caller.providers().health(target.client()).keys().first(target.model(), caller.now());
        OutgoingRequest request = caller.request(
                target, operation, body.body(), key, target.client().timeouts().deadline(), SILENCE);
        ReservedAttempt reservation = operation == Protocol.Operation.COUNT_TOKENS
                ? new ReservedAttempt(SpendingLimit.Reservation.NONE, null)
                : reserve(
                        caller,
                        payer -> CostBound.of(
                                target, body.billing(), body.prompt().get().atMost(caller.cache()), output, payer));
        long start = System.nanoTime();
        Fetch fetch = new Fetch(caller.providers().transport(), caller.context(), request);
        onCancel(fetch::cancel);
        Fetch.Result result = fetch.await();
        if (result instanceof Fetch.Response response) {
            caller.providers()
                    .plans()
                    .saw(target.client(), key, ProxyHeaders.relayed(response.headers(), caller.secrets()));
            if (response.status() == 200 && Json.parse(response.body().getBytes()) instanceof ObjectNode answer) {
                settle(reservation, start, read(response.body().getBytes()));
                this.response = answer;
                return answer;
            }
        }
        Bill bill = failure(result);
        settle(reservation, start, bill);
        throw Objects.requireNonNull(bill.failure());
    }

    /** A compaction has the form of any other reply. */
    private Bill read(byte[] response) {
        Relay relay = Relay.of(
                target.client().format(),
                false,
                new ReplyShape(null, false, false, Map.of()),
                caller.providers().newReplyIdentity(target.model()));
        relay.feed(response);
        relay.end();
        reply = relay.ending() instanceof ReplyEnding.Completed completed ? completed.reply() : reply;
        return new Bill(200, relay.usage(), charge(relay.usage()), null);
    }

    private Bill failure(Fetch.Result result) {
        return switch (result) {
            case Fetch.Broken(var error) ->
                new Bill(
                        null,
                        null,
                        error.sent() ? charge(null) : Tariff.Charge.UNBILLED,
                        AttemptFailure.of(error, target, caller.secrets()).failure());
            case Fetch.Response(int status, var headers, var bytes)
            when status >= 400 ->
                new Bill(
                        status,
                        null,
                        Tariff.Charge.UNBILLED,
                        AttemptFailure.of(
                                        ProviderError.parse(status, bytes.getBytes()),
                                        headers,
                                        target,
                                        caller.secrets(),
                                        caller.now())
                                .failure());
            case Fetch.Response response ->
                new Bill(
                        response.status(),
                        null,
                        charge(null),
                        AttemptFailure.unreadable(target, "the reply is not a JSON object")
                                .failure());
        };
    }

    private Tariff.Charge charge(@Nullable Usage usage) {
        return target.tariff().charge(usage, BillingReport.NONE, body.billing(), caller.now());
    }
}
