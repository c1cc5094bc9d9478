package dev.turnout.engine.internal;

import dev.turnout.engine.internal.call.AuxiliaryCall;
import dev.turnout.engine.internal.call.HttpModelCaller;
import dev.turnout.engine.internal.call.LiveReply;
import dev.turnout.engine.internal.call.ProviderCall;
import dev.turnout.engine.internal.config.ModelTarget;
import dev.turnout.engine.internal.config.RoutesConfig;
import dev.turnout.engine.internal.config.Secrets;
import dev.turnout.engine.internal.http.MemoryBudget;
import dev.turnout.routing.Call;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Question;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.Target;
import dev.turnout.routing.internal.session.Session;
import dev.turnout.routing.internal.turn.FinishedTurn;
import dev.turnout.routing.internal.turn.HostCall;
import dev.turnout.routing.internal.turn.TurnHost;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Request;
import dev.turnout.wire.internal.WireException;
import dev.turnout.wire.internal.protocol.Protocol;
import dev.turnout.wire.internal.reply.Relay;
import dev.turnout.wire.internal.reply.ReplyEnding;
import dev.turnout.wire.internal.request.ClientRequest;
import io.vertx.core.Context;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Hosts one turn in the engine: models are called over HTTP, the reply is relayed, and the receipt goes to the ledger. */
final class EngineHost implements TurnHost<HostCall> {
    private static final System.Logger LOG = System.getLogger(EngineHost.class.getName());

    private final Engine engine;
    private final EngineRequest asked;
    private final Request request;
    private final Session session;
    private final Consumer<LiveReply> client;
    private final ReplyStore replies;
    private final HttpModelCaller models;
    private final CompletableFuture<Receipt> completeReceipt = new CompletableFuture<>();
    private @Nullable Reply toRecord;

    /** {@code request} is the one that was asked for, with any stored history put back. */
    EngineHost(
            Engine engine,
            RoutesConfig config,
            EngineRequest asked,
            Request request,
            Session session,
            Context context,
            Consumer<LiveReply> client,
            LongConsumer progress) {
        this.engine = engine;
        this.asked = asked;
        this.request = request;
        this.session = session;
        this.client = client;
        this.replies = new ReplyStore(session.store(), asked.key(), config.responseHistory());
        this.models = engine.caller(config, asked, context, session::id, replies, progress);
    }

    @Override
    public void admit() throws CallException {
        Admission.check(asked);
        if (asked.spending().perSession()) {
            session.id();
        }
    }

    @Override
    public HostCall start(Target target, Request sent, Call.Purpose purpose) {
        return asked.kind() == EngineRequest.Kind.COMPACTION
                ? AuxiliaryCall.start((ModelTarget) target, Protocol.Operation.COMPACT, sent, models)
                : models.start(target, sent, purpose);
    }

    @Override
    public HostCall startAwaited(Target target, Request sent) {
        // An agent in this process may be interrupted, which would break the call's use of the store.
        return asked.client() != null && asked.kind() != EngineRequest.Kind.COMPACTION
                ? models.startAwaited(target, sent)
                : start(target, sent, Call.Purpose.ANSWER);
    }

    /** A stream may stay open for minutes, and its request is most of its memory. */
    @Override
    public void requestUnneeded() {
        if (asked.kind() == EngineRequest.Kind.STREAMED
                && !engine.keepsRequests()
                && asked.request().source() instanceof ClientRequest client
                && !client.stored()
                && client.previousResponseId() == null) {
            client.release();
            try (MemoryBudget.Reservation memory = MemoryBudget.Reservation.retainFor(models.context())) {
                memory.releaseBody();
            }
        }
    }

    @Override
    public DecisionCall ask(Target decisionTarget, Question question) {
        return models.ask(decisionTarget, question);
    }

    @Override
    public Reply deliver(HostCall answer) throws CallException {
        String issuer = ((ModelTarget) answer.target()).answering().issuer();
        if (!(answer instanceof ProviderCall call)) {
            replies.keepSignatures(answer.await(), issuer, "");
            return answer.await();
        }
        client.accept(call.reply());
        return keep(call.awaitEnding(), issuer, call.edits());
    }

    @Override
    public void deliver(Reply reply, String model) {
        Relay relay = Relay.of(
                reply, models.shape(Map.of(), request), engine.providers().newReplyIdentity(model));
        client.accept(new LiveReply.Whole(model, relay));
        keep((ReplyEnding.Completed) Objects.requireNonNull(relay.ending()), "", "");
    }

    /** Stores what later turns need, before the client is told of the end. */
    private Reply keep(ReplyEnding.Completed ending, String issuer, String edits) {
        replies.keep(request.source(), ending, issuer, edits);
        toRecord = engine.recorder() != null && recordable() ? ending.reply() : null;
        return ending.reply();
    }

    /** A request that was passed on unread may not be readable, and recording must not make it fail. */
    private boolean recordable() {
        try {
            if (asked.kind() == EngineRequest.Kind.DECISION
                    || request.conversation().messages().isEmpty()) {
                return false;
            }
        } catch (WireException e) {
            LOG.log(System.Logger.Level.WARNING, "a turn was not recorded: its request cannot be decoded");
            return false;
        }
        session.id();
        return !session.maintenance();
    }

    @Override
    public CallException explain(Throwable fault, String receiptId) {
        Throwable cause = fault instanceof CompletionException && fault.getCause() != null ? fault.getCause() : fault;
        if (cause instanceof WireException malformed) {
            return Admission.refusal("invalid_body", String.valueOf(malformed.getMessage()));
        }
        LOG.log(System.Logger.Level.ERROR, "turn " + receiptId + " failed", cause);
        return new CallException(
                CallException.Kind.REJECTED,
                500,
                "server_error",
                "Turnout failed with " + cause.getClass().getSimpleName() + "; its log has the cause under "
                        + receiptId);
    }

    @Override
    public void store(Receipt receipt) {
        engine.ledger().receipts().record(receipt);
        Reply reply = toRecord;
        toRecord = null;
        if (reply != null) {
            Secrets secrets = engine.config()
                    .secrets()
                    .andThoseOf(asked.route())
                    .andHeaders(asked.headers().entrySet())
                    .withoutPlaceholders();
            Objects.requireNonNull(engine.recorder())
                    .accept(new TurnTranscript(
                            receipt, completeReceipt, request.conversation(), reply.message(), secrets));
        }
    }

    @Override
    public void finished(FinishedTurn turn) {
        engine.report(turn);
        completeReceipt.complete(turn.receipt());
    }
}
