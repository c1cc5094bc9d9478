package dev.turnout.engine.internal.call;

import dev.turnout.engine.internal.config.ModelTarget;
import dev.turnout.engine.internal.config.Secrets;
import dev.turnout.engine.internal.http.HttpTransfer;
import dev.turnout.engine.internal.http.TransportError;
import dev.turnout.routing.CallException;
import dev.turnout.routing.internal.price.Tariff.Charge;
import dev.turnout.wire.Part;
import dev.turnout.wire.Reply;
import dev.turnout.wire.StopReason;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.ReplyShape;
import dev.turnout.wire.internal.billing.BillingOptions;
import dev.turnout.wire.internal.billing.BillingReport;
import dev.turnout.wire.internal.error.ProviderError;
import dev.turnout.wire.internal.reply.Relay;
import dev.turnout.wire.internal.reply.ReplyEnding;
import io.vertx.core.buffer.Buffer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads one response to a model call, on the event loop, and says how it ended and what it cost. */
final class CallAttempt implements HttpTransfer.Listener, LiveReply {
    private static final int MAX_ERROR_BYTES = 256 * 1024;

    /** What a stream may pile up while a judge holds it back. Events are much larger than the text in them. */
    private static final int MAX_HELD_BYTES = 2 * Json.MAX_BYTES;

    /** Exactly one of {@code completed} and {@code attemptFailure} is set. */
    record Result(
            @Nullable Integer status,
            ReplyEnding.@Nullable Completed completed,
            @Nullable AttemptFailure attemptFailure,
            @Nullable Usage usage,
            Charge charge,
            String serviceTier,
            @Nullable String fallbackModel,
            ReservedAttempt.Progress progress,
            List<String> changes) {}

    private final ModelTarget target;
    private final HttpModelCaller caller;
    private final Secrets secrets;
    private final ReplyShape shape;
    private final BillingOptions asked;
    private final ReservedAttempt reserved;
    private final Consumer<CallAttempt> onOutput;
    private final Instant start;
    private final CompletableFuture<Result> result = new CompletableFuture<>();
    private final CompletableFuture<Boolean> outputOrEnd = new CompletableFuture<>();
    private @Nullable HttpTransfer transfer;
    private @Nullable Relay relay;
    private @Nullable Buffer errorBody;
    private @Nullable Integer status;
    private Map<String, String> headers = Map.of();
    private UnaryOperator<byte[]> framing = bytes -> bytes;
    private Runnable flush = () -> {};
    private boolean promptReported;
    private volatile boolean announced;
    private volatile boolean streamed;

    CallAttempt(
            ModelTarget target,
            HttpModelCaller caller,
            Secrets secrets,
            ReplyShape shape,
            BillingOptions asked,
            ReservedAttempt reserved,
            Consumer<CallAttempt> onOutput) {
        this.reserved = reserved;
        this.target = target;
        this.caller = caller;
        this.secrets = secrets;
        this.shape = shape;
        this.asked = asked;
        this.onOutput = onOutput;
        this.start = caller.now();
    }

    Result await() {
        return result.join();
    }

    /** Waits for output or the end, and says whether a client may have seen some, so that no other attempt can take its place. */
    boolean awaitOutput() {
        outputOrEnd.join();
        return announced;
    }

    boolean streamed() {
        return streamed;
    }

    @Override
    public void head(HttpTransfer transfer, int status, Map<String, String> headers) {
        this.transfer = transfer;
        this.status = status;
        this.headers = headers;
        if (status / 100 != 2) {
            errorBody = Buffer.buffer();
            return;
        }
        // Some servers give no content type; then they are taken to have done as asked.
        String type = headers.getOrDefault("content-type", "").toLowerCase(Locale.ROOT);
        framing = target.client().platform().reframing(type);
        streamed = type.contains("event-stream") || (shape.stream() && !type.contains("json"));
        relay = Relay.of(
                target.client().format(), streamed, shape, caller.providers().newReplyIdentity(target.model()));
    }

    @Override
    public void data(Buffer bytes) {
        if (result.isDone()) {
            return;
        }
        if (errorBody != null) {
            if (errorBody.appendBuffer(bytes).length() > MAX_ERROR_BYTES) {
                end();
                transfer().satisfied();
            }
            return;
        }
        relay().feed(framing.apply(bytes.getBytes()));
        caller.progress().accept(relay().outputTokensAtMost());
        progress();
        if (result.isDone()) {
            transfer().satisfied();
        } else if (relay().pendingBytes() > MAX_HELD_BYTES) {
            transfer().abort(TransportError.Cause.TOO_LARGE, "the reply outgrew the 64 MiB that can be held back");
        }
    }

    @Override
    public void end() {
        if (result.isDone()) {
            return;
        }
        if (errorBody != null) {
            refused(errorBody);
        } else {
            relay().end();
            progress();
        }
    }

    @Override
    public void broke(TransportError transportError) {
        if (errorBody != null && transportError.cause() == TransportError.Cause.CONNECTION) {
            refused(errorBody);
        } else {
            conclude(
                    null,
                    AttemptFailure.of(transportError, target, secrets),
                    transportError.sent() && errorBody == null);
        }
    }

    /** An attempt that failed before any output is dropped, and its memory with it. */
    @Override
    public long heapBytes() {
        if (result.isDone() && !announced) {
            return 0;
        }
        return errorBody != null ? 2L * errorBody.length() : relay().heapBytes();
    }

    @Override
    public String model() {
        return target.model();
    }

    @Override
    public Relay relay() {
        return Objects.requireNonNull(relay);
    }

    @Override
    public Map<String, String> headers() {
        return ProxyHeaders.relayed(headers, secrets);
    }

    @Override
    public void onData(Runnable flush) {
        this.flush = flush;
    }

    @Override
    public void pause() {
        transfer().pause();
    }

    @Override
    public void resume() {
        transfer().resume();
    }

    private void progress() {
        ReplyEnding ending = relay().ending();
        Usage usage = relay().usage();
        if (!promptReported && ending == null && usage != null && usage.prompt() > 0) {
            promptReported = true;
            target.tariff().observe(relay().billing(), asked);
            reserved.promptReported(usage);
        }
        CallException cutOff = ending instanceof ReplyEnding.Completed done
                ? reserved.failureAt(done.reply().stopReason())
                : null;
        if (cutOff != null) {
            announceIf(shape.stream() && caller.live() && relay().hasOutput());
            flush.run();
            conclude(null, new AttemptFailure(cutOff, AttemptFailure.Remedy.NONE, null), true);
            return;
        }
        if (!announced
                && caller.unattended()
                && ending instanceof ReplyEnding.Completed whole
                && isEmpty(whole.reply())) {
            conclude(null, AttemptFailure.empty(target), true);
            return;
        }
        announceIf(ending instanceof ReplyEnding.Completed || (shape.stream() && caller.live() && relay().hasOutput()));
        flush.run();
        switch (ending) {
            case null -> {}
            case ReplyEnding.Completed completed -> conclude(completed, null, true);
            case ReplyEnding.Failed failed ->
                conclude(null, attemptFailure(failed.error()), relay().hasOutput() || relay().usage() != null);
            case ReplyEnding.Cut cut ->
                broke(new TransportError(TransportError.Cause.CONNECTION, true, "the reply was cut short"));
            case ReplyEnding.Malformed malformed -> {
                if (malformed.tooLarge()) {
                    broke(new TransportError(TransportError.Cause.TOO_LARGE, true, malformed.problem()));
                } else {
                    conclude(null, AttemptFailure.unreadable(target, malformed.problem()), true);
                }
            }
        }
        if (announced) {
            outputOrEnd.complete(true);
        }
    }

    private void announceIf(boolean begun) {
        if (begun && !announced) {
            announced = true;
            onOutput.accept(this);
        }
    }

    /** A refusal or a spent output limit would only come again. */
    private static boolean isEmpty(Reply reply) {
        return reply.stopReason() == StopReason.END_TURN
                && reply.text().isBlank()
                && reply.message().parts(Part.ToolCall.class).isEmpty();
    }

    private void refused(Buffer body) {
        int code = Objects.requireNonNull(status);
        AttemptFailure attemptFailure = code < 400
                ? AttemptFailure.unreadable(target, "answered with a redirect (" + code + "); correct its base_url")
                : attemptFailure(ProviderError.parse(code, body.getBytes()));
        conclude(null, attemptFailure, false);
    }

    private AttemptFailure attemptFailure(ProviderError error) {
        return AttemptFailure.of(error, headers, target, secrets, caller.now());
    }

    /** The counts of an unfinished reply are only a start, so they are shown but not priced. */
    private void conclude(
            ReplyEnding.@Nullable Completed completed, @Nullable AttemptFailure attemptFailure, boolean billable) {
        if (result.isDone()) {
            return;
        }
        Usage usage = relay == null ? null : relay.usage();
        BillingReport report = relay == null ? BillingReport.NONE : relay.billing();
        boolean whole = relay != null && relay.ending() instanceof ReplyEnding.Completed;
        Charge charge = billable ? target.tariff().charge(whole ? usage : null, report, asked, start) : Charge.UNBILLED;
        result.complete(new Result(
                status,
                completed,
                attemptFailure != null && caller.unattended() ? attemptFailure.unattended() : attemptFailure,
                usage,
                charge,
                report.tierGiven(asked),
                report.fallbackModel(target.model(), asked),
                new ReservedAttempt.Progress(
                        relay == null ? 0 : relay.outputTokensAtMost(),
                        Duration.between(start, caller.now()),
                        whole || (relay != null && relay.ending() instanceof ReplyEnding.Failed),
                        whole),
                relay == null ? List.of() : relay.changes()));
        outputOrEnd.complete(true);
    }

    private HttpTransfer transfer() {
        return Objects.requireNonNull(transfer);
    }
}
