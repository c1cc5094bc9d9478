package dev.turnout.engine.internal.call;

import dev.turnout.engine.internal.config.ModelTarget;
import dev.turnout.engine.internal.config.Secret;
import dev.turnout.engine.internal.http.OutgoingRequest;
import dev.turnout.routing.CallException;
import dev.turnout.routing.internal.turn.HostCall;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Request;
import dev.turnout.wire.internal.ReplyShape;
import dev.turnout.wire.internal.protocol.Protocol;
import dev.turnout.wire.internal.reply.ReplyEnding;
import dev.turnout.wire.internal.request.CallOptions;
import dev.turnout.wire.internal.request.PromptSize;
import dev.turnout.wire.internal.request.UpstreamRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** A call to one target over HTTP, tried until output begins or there is no point in going on. */
public final class ProviderCall extends AsyncCall<ReplyEnding.Completed> implements HostCall {
    /** The code of the failure in which repeatedly empty replies end, for an agent in this process. */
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
    private final HttpModelCaller caller;
    private final RequestFitter fitter;
    private final CompletableFuture<Optional<LiveReply>> output = new CompletableFuture<>();
    private final List<String> changes = new CopyOnWriteArrayList<>();
    private volatile @Nullable String reasoningEffort;
    private volatile String serviceTier = "normal";
    private volatile @Nullable String fallbackModel;
    private volatile boolean awaitedWhole;
    private volatile String edits = "";

    /** Measured only under a spending limit. */
    private @Nullable PromptSize promptSize;

    /** What a retry would send. Output rules retries out, so an open stream does not hold this second copy. */
    private volatile @Nullable UpstreamRequest pending;

    /** The attempt whose output has begun. */
    private @Nullable Sent answering;

    ProviderCall(ModelTarget target, Request request, Purpose purpose, HttpModelCaller caller) {
        super(target);
        this.target = target;
        this.request = request;
        this.judge = purpose == Purpose.JUDGE;
        this.caller = caller;
        this.fitter = new RequestFitter(target, request, judge, streams(), caller);
    }

    @Override
    public ModelTarget target() {
        return target;
    }

    /** A reply that the router held back and that then broke has no output to serve, so another can take its place. */
    @Override
    public void awaitOutput() throws CallException {
        beginIfNotStarted();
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
    public ReplyEnding.Completed awaitEnding() throws CallException {
        return result();
    }

    /** The router's edits to the history that was answered. */
    public String edits() {
        return edits;
    }

    /** The reply, once {@link #awaitOutput} has returned. */
    public LiveReply reply() {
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

    /** Makes attempts until one has output. */
    @Override
    void begin() throws CallException {
        pending = fitter.build(CallOptions.Caps.NONE);
        Duration timeout = target.client().timeouts().deadline();
        RetryPolicy retryPolicy =
                new RetryPolicy(target, caller.providers(), timeout == null && judge ? JUDGE_DEADLINE : timeout, judge);
        Duration wait = retryPolicy.beforeFirstAttempt();
        while (true) {
            pause(wait);
            Sent sent = send(retryPolicy);
            if (sent.attempt().awaitOutput()) {
                answering = sent;
                return;
            }
            AttemptFailure attemptFailure =
                    Objects.requireNonNull(awaitAndSettle(sent).attemptFailure());
            UpstreamRequest body = Objects.requireNonNull(pending);
            Optional<UpstreamRequest> fitted = attemptFailure.reported() == null
                    ? Optional.empty()
                    : fitter.avoiding(attemptFailure.reported(), body);
            wait = fitted.isPresent()
                    ? Duration.ZERO
                    : retryPolicy.after(attemptFailure).orElseThrow(attemptFailure::failure);
            pending = fitted.orElse(body);
        }
    }

    @Override
    ReplyEnding.Completed run() throws CallException {
        CallAttempt.Result result = awaitAndSettle(Objects.requireNonNull(answering));
        if (result.completed() == null) {
            throw Objects.requireNonNull(result.attemptFailure()).failure();
        }
        fitter.succeeded();
        return result.completed();
    }

    private record Sent(
            CallAttempt attempt,
            ReservedAttempt reserved,
            @Nullable Secret key,
            long startNanos) {}

    /** Reserves and sends. It returns before the wait, so that no stack frame holds the body while a stream is open. */
    private Sent send(RetryPolicy retryPolicy) throws CallException {
        UpstreamRequest uncapped = Objects.requireNonNull(pending);
        Instant asked = caller.now();
        ReservedAttempt reserved = reserve(caller, payer -> {
            promptSize = uncapped.prompt().get();
            return CostBound.of(target, uncapped, promptSize, caller.cache(), payer);
        });
        retryPolicy.excludeTimeSince(asked);
        UpstreamRequest body = reserved.caps().equals(CallOptions.Caps.NONE) ? uncapped : fitter.build(reserved.caps());
        reasoningEffort = body.reasoningEffort();
        edits = body.reasoning().edits();
        changes.addAll(body.changes());
        long start = System.nanoTime();
        ReplyShape shape =
                judge ? new ReplyShape(null, false, false, body.tools()) : caller.shape(body.tools(), request);
        OutgoingRequest outgoing = outgoing(body, retryPolicy, reserved);
        CallAttempt attempt = new CallAttempt(
                target, caller, caller.secretsOf(target, outgoing), shape, body.billing(), reserved, this::begun);
        onCancel(caller.providers().transport().send(caller.context(), outgoing, attempt)::cancel);
        return new Sent(attempt, reserved, retryPolicy.key(), start);
    }

    private CallAttempt.Result awaitAndSettle(Sent sent) {
        CallAttempt attempt = sent.attempt();
        CallAttempt.Result result = attempt.await();
        serviceTier = result.serviceTier();
        fallbackModel = result.fallbackModel();
        changes.addAll(result.changes());
        if (streams() && caller.live() && result.completed() != null && !attempt.streamed()) {
            changes.add(NOT_STREAMED);
        }
        CallException failure =
                result.attemptFailure() == null ? null : result.attemptFailure().failure();
        settle(
                sent.reserved(),
                sent.startNanos(),
                new Bill(
                        result.status(),
                        result.usage(),
                        result.charge(),
                        failure,
                        result.fallbackModel(),
                        result.progress()));
        if (promptSize != null && result.usage() != null && result.fallbackModel() == null) {
            caller.cache().remember(promptSize.reported(result.usage()));
        }
        caller.providers().plans().saw(target.client(), sent.key(), attempt.headers());
        return result;
    }

    private void begun(LiveReply reply) {
        pending = null;
        output.complete(Optional.of(reply));
    }

    private OutgoingRequest outgoing(UpstreamRequest body, RetryPolicy retryPolicy, ReservedAttempt reserved)
            throws CallException {
        try {
            return caller.request(
                    target,
                    streams() ? Protocol.Operation.STREAM : Protocol.Operation.GENERATE,
                    body.body(),
                    retryPolicy.key(),
                    retryPolicy.timeLeft(),
                    streams() ? STREAM_SILENCE : BUFFERED_SILENCE);
        } catch (CallException noCredentials) {
            release(reserved);
            throw noCredentials;
        }
    }

    private boolean streams() {
        return !judge && caller.client().stream();
    }
}
