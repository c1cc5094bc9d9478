package dev.turnout.engine.internal.call;

import dev.turnout.engine.internal.config.ModelTarget;
import dev.turnout.engine.internal.config.Provider;
import dev.turnout.engine.internal.http.Outgoing;
import dev.turnout.routing.CallException;
import dev.turnout.routing.internal.turn.Exchange;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Request;
import dev.turnout.wire.internal.ReplyShape;
import dev.turnout.wire.internal.WireException;
import dev.turnout.wire.internal.reply.Ending;
import dev.turnout.wire.internal.request.Caps;
import dev.turnout.wire.internal.request.Mode;
import dev.turnout.wire.internal.request.Plan;
import dev.turnout.wire.internal.request.PromptSize;
import dev.turnout.wire.internal.request.Seals;
import dev.turnout.wire.internal.request.UpstreamRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** A call to one target over HTTP, tried until output begins or there is no point in going on. */
public final class ProviderCall extends Errand<Ending.Completed> implements Exchange {
    public static final String EMPTY_REPLY = "empty_reply";

    /** The change on a receipt when a stream was made from a whole reply. */
    public static final String NOT_STREAMED = "streamed the reply all at once: the provider did not stream it";

    /** Limits for a client that sets none. A buffered reply is silent until it is whole, so it gets longer. */
    private static final Duration JUDGE_DEADLINE = Duration.ofSeconds(60);

    private static final Duration STREAM_SILENCE = Duration.ofMinutes(5);
    private static final Duration BUFFERED_SILENCE = Duration.ofMinutes(10);

    private final ModelTarget target;
    private final Request request;
    private final boolean judge;
    private final CallScope scope;
    private final CompletableFuture<Optional<Feed>> output = new CompletableFuture<>();
    private final List<String> changes = new CopyOnWriteArrayList<>();
    private volatile @Nullable String reasoningEffort;
    private volatile String serviceTier = "normal";
    private volatile @Nullable String fallbackModel;
    private volatile boolean awaitedWhole;

    /** Measured only under a spending limit. */
    private @Nullable PromptSize promptSize;

    /** What a retry would send. Output rules retries out, so an open stream does not hold this second copy. */
    private volatile @Nullable UpstreamRequest pending;

    ProviderCall(ModelTarget target, Request request, Purpose purpose, CallScope scope) {
        super(target);
        this.target = target;
        this.request = request;
        this.judge = purpose == Purpose.JUDGE;
        this.scope = scope;
    }

    @Override
    public ModelTarget target() {
        return target;
    }

    /** A reply that the router held back and that then broke has no output to serve, so another can take its place. */
    @Override
    public void awaitOutput() throws CallException {
        if (awaitedWhole || output.join().isEmpty()) {
            result();
        }
    }

    @Override
    public Reply await() throws CallException {
        awaitedWhole = true;
        return result().reply();
    }

    /** Waits for the end, for the client's sake rather than the router's. */
    public Ending.Completed awaitEnding() throws CallException {
        return result();
    }

    /** The reply, once {@link #awaitOutput} has returned. */
    public Feed feed() {
        return output.join().orElseThrow();
    }

    @Override
    public List<String> changes() {
        return changes;
    }

    @Override
    public @Nullable String reasoningEffort() {
        return reasoningEffort;
    }

    @Override
    public String serviceTier() {
        return serviceTier;
    }

    @Override
    public @Nullable String fallbackModel() {
        return fallbackModel;
    }

    @Override
    void over() {
        output.complete(Optional.empty());
    }

    @Override
    Ending.Completed run() throws CallException {
        Seals seals = scope.seals();
        pending = build(seals, Caps.NONE);
        Duration timeout = target.client().patience().deadline();
        Persistence persistence =
                new Persistence(target, scope.services(), timeout == null && judge ? JUDGE_DEADLINE : timeout);
        Duration wait = persistence.beforeFirstAttempt();
        while (true) {
            pause(wait);
            Attempt attempt = attempt(seals, persistence);
            Attempt.Result result = attempt.await();
            if (result.completed() != null) {
                return result.completed();
            }
            Setback setback = Objects.requireNonNull(result.setback());
            if (attempt.announced()) {
                throw setback.failure();
            }
            UpstreamRequest body = Objects.requireNonNull(pending);
            boolean dropsSeals = setback.remedy() == Setback.Remedy.DROP_SEALS;
            seals = dropsSeals ? Seals.NONE : seals;
            UpstreamRequest unsealed = dropsSeals ? build(seals, Caps.NONE) : body;
            wait = Arrays.equals(unsealed.body(), body.body())
                    ? persistence.after(setback).orElseThrow(setback::failure)
                    : Duration.ZERO;
            pending = unsealed;
        }
    }

    /** Reserves, sends and settles. */
    private Attempt attempt(Seals seals, Persistence persistence) throws CallException {
        UpstreamRequest uncapped = Objects.requireNonNull(pending);
        Instant asked = scope.services().clock().instant();
        ReservedAttempt reserved = reserve(scope, payer -> {
            promptSize = uncapped.prompt().get();
            return CostBound.of(target, uncapped, promptSize, scope.memory(), payer);
        });
        persistence.excludeTimeSince(asked);
        UpstreamRequest body = reserved.caps().equals(Caps.NONE) ? uncapped : build(seals, reserved.caps());
        changes.addAll(body.changes());
        long start = System.nanoTime();
        ReplyShape shape = new ReplyShape(
                scope.client().format(), streams(), scope.client().includeUsage(), body.tools());
        Attempt attempt = new Attempt(target, scope, shape, body.billing(), reserved, this::begun);
        onCancel(scope.services().transport().send(scope.context(), outgoing(body, persistence), attempt)::cancel);
        Attempt.Result result = attempt.await();
        serviceTier = result.serviceTier();
        fallbackModel = result.fallbackModel();
        changes.addAll(result.changes());
        if (streams() && result.completed() != null && !attempt.streamed()) {
            changes.add(NOT_STREAMED);
        }
        CallException failure =
                result.setback() == null ? null : result.setback().failure();
        settle(
                reserved,
                start,
                new Bill(
                        result.status(),
                        result.usage(),
                        result.charge(),
                        failure,
                        result.fallbackModel(),
                        result.progress()));
        if (promptSize != null && result.usage() != null && result.fallbackModel() == null) {
            scope.memory().remember(promptSize.reported(result.usage()));
        }
        scope.services().plans().saw(target.client(), persistence.key(), attempt.headers());
        return attempt;
    }

    private void begun(Feed feed) {
        pending = null;
        output.complete(Optional.of(feed));
    }

    private UpstreamRequest build(Seals seals, Caps caps) throws CallException {
        Plan plan = new Plan(
                streams() ? Mode.STREAMED : Mode.BUFFERED,
                seals,
                target.defaultOutputLimit(scope.spending().payer() != null),
                caps);
        try {
            UpstreamRequest body =
                    UpstreamRequest.build(request, judge ? target.judging() : target.answering(), plan, scope.memory());
            reasoningEffort = body.reasoningEffort();
            return body;
        } catch (WireException e) {
            throw new CallException(
                    CallException.Kind.REJECTED, 400, "invalid_request_error", String.valueOf(e.getMessage()));
        }
    }

    private Outgoing outgoing(UpstreamRequest body, Persistence persistence) {
        Provider provider = target.client();
        return new Outgoing(
                "POST",
                provider.endpoint(""),
                provider.connection(),
                Headers.upstream(provider, persistence.key(), scope.client()),
                body.body(),
                persistence.timeLeft(),
                Objects.requireNonNullElse(
                        provider.patience().idleTimeout(), streams() ? STREAM_SILENCE : BUFFERED_SILENCE));
    }

    private boolean streams() {
        return !judge && scope.client().stream();
    }
}
