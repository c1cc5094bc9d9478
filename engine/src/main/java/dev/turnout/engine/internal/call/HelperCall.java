package dev.turnout.engine.internal.call;

import dev.turnout.engine.internal.config.ModelTarget;
import dev.turnout.engine.internal.config.Provider;
import dev.turnout.engine.internal.config.Secret;
import dev.turnout.engine.internal.http.Fetch;
import dev.turnout.engine.internal.http.Outgoing;
import dev.turnout.engine.internal.plan.PlanRefusal;
import dev.turnout.routing.CallException;
import dev.turnout.routing.internal.price.Tariff.Charge;
import dev.turnout.routing.internal.turn.Exchange;
import dev.turnout.wire.Format;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Request;
import dev.turnout.wire.Role;
import dev.turnout.wire.StopReason;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.billing.BillingReport;
import dev.turnout.wire.internal.reply.ProviderError;
import dev.turnout.wire.internal.request.Mode;
import dev.turnout.wire.internal.request.Plan;
import dev.turnout.wire.internal.request.UpstreamRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One attempt at an endpoint beside a target's model endpoint: counting tokens, or compacting a history. */
public final class HelperCall extends Errand<ObjectNode> implements Exchange {
    private static final Duration SILENCE = Duration.ofMinutes(10);

    /** Compaction takes no output limit, so the most that any model writes is reserved. */
    private static final int LONGEST_OUTPUT = 128_000;

    private final ModelTarget target;
    private final String suffix;
    private final UpstreamRequest body;
    private final CallScope scope;

    private HelperCall(ModelTarget target, String suffix, Request request, CallScope scope) {
        super(target);
        this.target = target;
        this.suffix = suffix;
        this.scope = scope;
        this.body = UpstreamRequest.build(
                request, target.judging(), new Plan(Mode.COUNT, scope.seals(), null), scope.memory());
    }

    public static HelperCall start(ModelTarget target, String suffix, Request request, CallScope scope) {
        HelperCall call = new HelperCall(target, suffix, request, scope);
        call.start();
        return call;
    }

    /** The provider's response. */
    public ObjectNode body() throws CallException {
        return result();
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
        List<Part> items = result().path("output")
                .valueStream()
                .<Part>map(item -> new Part.Native(
                        Format.OPENAI_RESPONSES, item.path("type").asString(""), item.toString()))
                .toList();
        return new Reply(new Message(Role.ASSISTANT, items), StopReason.END_TURN, usage(result()));
    }

    @Override
    public List<String> changes() {
        return body.changes();
    }

    @Override
    ObjectNode run() throws CallException {
        int output = Objects.requireNonNullElse(target.judging().maxOutputTokens(), LONGEST_OUTPUT);
        ReservedAttempt reservation = reserve(
                scope,
                payer -> CostBound.of(
                        target, body.billing(), body.prompt().get().atMost(scope.memory()), output, payer));
        long start = System.nanoTime();
        Secret key = scope.services().standings().of(target.client()).keys().first(target.model(), now());
        Fetch fetch = new Fetch(scope.services().transport(), scope.context(), outgoing(key));
        onCancel(fetch::cancel);
        Fetch.Result result = fetch.await();
        ObjectNode answer =
                result instanceof Fetch.Response response && response.status() == 200 ? read(response) : null;
        Bill bill = answer == null ? failure(result) : new Bill(200, usage(answer), charge(usage(answer)), null);
        settle(reservation, start, bill);
        if (result instanceof Fetch.Response response) {
            scope.services().plans().saw(target.client(), key, Headers.relayed(response.headers(), scope.secrets()));
        }
        if (answer == null) {
            throw Objects.requireNonNull(bill.failure());
        }
        return answer;
    }

    private Outgoing outgoing(@Nullable Secret key) {
        Provider provider = target.client();
        return new Outgoing(
                "POST",
                provider.endpoint(suffix),
                provider.connection(),
                Headers.upstream(provider, key, scope.client()),
                body.body(),
                provider.patience().deadline(),
                Objects.requireNonNullElse(provider.patience().idleTimeout(), SILENCE));
    }

    private Bill failure(Fetch.Result result) {
        return switch (result) {
            case Fetch.Broken(var breakage) ->
                new Bill(
                        null,
                        null,
                        breakage.sent() ? charge(null) : Charge.UNBILLED,
                        Setback.of(breakage, target, scope.secrets()).failure());
            case Fetch.Response(int status, var headers, var bytes)
            when status >= 400 -> {
                ProviderError error =
                        PlanRefusal.explain(ProviderError.parse(status, bytes.getBytes()), headers, target, now());
                yield new Bill(
                        status,
                        null,
                        Charge.UNBILLED,
                        Setback.of(error, headers, target, scope.secrets(), now())
                                .failure());
            }
            case Fetch.Response response ->
                new Bill(
                        response.status(),
                        null,
                        charge(null),
                        Setback.unreadable(target, "the reply is not a JSON object")
                                .failure());
        };
    }

    private static @Nullable ObjectNode read(Fetch.Response response) {
        try {
            return Json.MAPPER.readTree(response.body().getBytes()) instanceof ObjectNode object ? object : null;
        } catch (JacksonException e) {
            return null;
        }
    }

    private static @Nullable Usage usage(JsonNode answer) {
        JsonNode usage = answer.path("usage");
        if (!usage.path("input_tokens").isIntegralNumber()) {
            return null;
        }
        long input = usage.path("input_tokens").longValue(0);
        long cached =
                Math.min(input, usage.at("/input_tokens_details/cached_tokens").longValue(0));
        long reasoning = usage.at("/output_tokens_details/reasoning_tokens").longValue(0);
        return new Usage(
                input - cached, cached, 0, 0, usage.path("output_tokens").longValue(0), reasoning);
    }

    private Charge charge(@Nullable Usage usage) {
        return target.tariff().charge(usage, BillingReport.NONE, body.billing(), now());
    }

    private Instant now() {
        return scope.services().clock().instant();
    }
}
