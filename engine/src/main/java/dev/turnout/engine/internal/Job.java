package dev.turnout.engine.internal;

import dev.turnout.engine.internal.call.CallScope;
import dev.turnout.engine.internal.call.Feed;
import dev.turnout.engine.internal.call.HttpCaller;
import dev.turnout.engine.internal.call.ProviderCall;
import dev.turnout.engine.internal.config.Config;
import dev.turnout.engine.internal.config.Offering;
import dev.turnout.engine.internal.config.Secrets;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Outcome;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.internal.session.Identity;
import dev.turnout.routing.internal.session.Session;
import dev.turnout.routing.internal.store.ForgivingStore;
import dev.turnout.routing.internal.turn.Answer;
import dev.turnout.routing.internal.turn.RunningTurn;
import dev.turnout.routing.internal.turn.TurnRunner;
import dev.turnout.wire.Request;
import dev.turnout.wire.internal.ReplyShape;
import dev.turnout.wire.internal.WireException;
import dev.turnout.wire.internal.reply.Ending;
import dev.turnout.wire.internal.reply.Relay;
import dev.turnout.wire.internal.reply.Stamp;
import dev.turnout.wire.internal.request.Seals;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One turn in the engine. Its driver calls {@link #route}, then {@link #answer}, relays that, and ends with
 * {@link #complete} or, after any exception, {@link #fail}.
 */
public final class Job {
    private static final System.Logger LOG = System.getLogger(Job.class.getName());

    /** An answer whose output has begun. The call is null when no model made it. */
    public record Delivery(
            String model, Feed feed, @Nullable ProviderCall call) {}

    private final Engine engine;
    private final Offering offering;
    private final Asker inbound;
    private final Identity identity;
    private final Request request;
    private final CompletableFuture<Receipt> completeReceipt = new CompletableFuture<>();
    private final RunningTurn<ProviderCall> turn;
    private final long start = System.nanoTime();
    private final Duration historyLifetime;
    private final List<List<Long>> callStarts = new CopyOnWriteArrayList<>();
    private volatile @Nullable String selected;
    private volatile boolean decisionOnly;
    private volatile @Nullable Duration routing;
    private volatile @Nullable Duration total;

    Job(Engine engine, Config config, Offering offering, Asker inbound) {
        this.engine = engine;
        this.offering = offering;
        this.inbound = inbound;
        this.historyLifetime = config.responseHistory();
        this.identity = inbound.identity();
        // Without its history a continuation is refused or passed on whole, so an outage here is never silent.
        ForgivingStore store = new ForgivingStore(engine.store(), unavailable -> {});
        this.request = switch (inbound) {
            case Inbound client ->
                Request.from(new Keepsakes(store, inbound.caller(), historyLifetime)
                        .resume(client.request(), client.context()));
            case LocalTurn.Asking local -> local.order().request();
        };
        TurnRunner.Order order = new TurnRunner.Order(
                offering.route(),
                request,
                identity,
                inbound.caller(),
                Admission.forced(offering, inbound),
                inbound.parentId());
        this.turn = engine.runner()
                .begin(order, session -> new HttpCaller(scope(config, session), callStarts), this::publish);
    }

    public String receiptId() {
        return turn.receiptId();
    }

    /** Runs the router. */
    public Outcome route() throws CallException {
        Admission.check(offering, inbound);
        if (inbound.spending().perSession()) {
            turn.session().id();
        }
        Outcome outcome = turn.decide();
        routing = elapsed();
        selected = switch (outcome) {
            case Outcome.Send send -> send.candidates().getFirst().model();
            case Outcome.Serve serve -> serve.call().target().model();
            case Outcome.Say say -> say.decision().selectedModel();
        };
        return outcome;
    }

    /** Runs the router for a client that makes the final call itself. */
    public Outcome routeOnly() throws CallException {
        decisionOnly = true;
        return route();
    }

    /** Carries the outcome out, and waits until some target's output has begun. */
    public Delivery answer(Outcome outcome) throws CallException {
        return switch (turn.answer(outcome)) {
            case Answer.Called<ProviderCall>(ProviderCall call) ->
                new Delivery(call.target().model(), call.feed(), call);
            case Answer.Said<ProviderCall> said -> {
                ReplyShape shape = new ReplyShape(inbound.format(), inbound.stream(), inbound.includeUsage(), Map.of());
                long now = engine.services().clock().instant().getEpochSecond();
                Stamp stamp = new Stamp(
                        said.model(), receiptId().substring(receiptId().indexOf('_') + 1), now);
                yield new Delivery(said.model(), new Feed.Whole(Relay.of(said.reply(), shape, stamp), Map.of()), null);
            }
        };
    }

    /** Waits for the answer's end and stores what later turns need. Only then may the client be told of the end. */
    public Receipt complete(Delivery delivery) throws CallException {
        ProviderCall call = delivery.call();
        Ending.Completed ending = awaitEnding(delivery);
        keepsakes(turn.session()).keep(request.source(), ending, call == null ? null : call.target());
        total = elapsed();
        Consumer<AnsweredTurn> recorder = engine.recorder();
        if (recorder == null || !recordable()) {
            return turn.answered(ending.reply());
        }
        Receipt receipt = turn.answered(ending.reply());
        Secrets secrets = engine.config()
                .secrets()
                .andThoseOf(offering)
                .andHeaders(inbound.headers().entrySet())
                .withoutPlaceholders();
        recorder.accept(new AnsweredTurn(
                receipt, completeReceipt, request.conversation(), ending.reply().message(), secrets));
        return receipt;
    }

    /** A request that was passed on unread may not be readable, and recording must not make it fail. */
    private boolean recordable() {
        try {
            if (decisionOnly || request.conversation().messages().isEmpty()) {
                return false;
            }
        } catch (WireException e) {
            LOG.log(System.Logger.Level.WARNING, receiptId() + " was not recorded: its request cannot be decoded");
            return false;
        }
        turn.session().id();
        return !turn.session().maintenance();
    }

    Ending.Completed awaitEnding(Delivery delivery) throws CallException {
        ProviderCall call = delivery.call();
        return call != null
                ? call.awaitEnding()
                : (Ending.Completed)
                        Objects.requireNonNull(delivery.feed().relay().ending());
    }

    CompletableFuture<Receipt> completeReceipt() {
        return completeReceipt;
    }

    /** Ends a turn whose final call is left to the client. */
    public Receipt decided(Outcome.Send outcome) {
        return turn.decided(outcome);
    }

    public Receipt fail(CallException failure) {
        return turn.failed(failure);
    }

    /** What a client is told of anything thrown during the turn. */
    public CallException explain(Throwable thrown) {
        Throwable cause =
                thrown instanceof CompletionException && thrown.getCause() != null ? thrown.getCause() : thrown;
        return switch (cause) {
            case CallException failure -> failure;
            case WireException malformed -> Admission.refusal("invalid_body", String.valueOf(malformed.getMessage()));
            default -> {
                LOG.log(System.Logger.Level.ERROR, "turn " + receiptId() + " failed", cause);
                yield new CallException(
                        CallException.Kind.REJECTED,
                        500,
                        "server_error",
                        "Turnout failed with " + cause.getClass().getSimpleName() + "; its log has the cause under "
                                + receiptId());
            }
        };
    }

    /** The client has left. Any thread may say so. */
    public void abandon() {
        turn.abandon();
    }

    boolean deciding() {
        return routing == null;
    }

    Offering offering() {
        return offering;
    }

    void stop() {
        turn.stop();
    }

    private CallScope scope(Config config, Session session) {
        boolean local = inbound instanceof LocalTurn.Asking;
        Secrets secrets = local ? config.secrets().andThoseOf(offering) : config.secrets();
        boolean forwards = !offering.forwardingClients().isEmpty();
        return new CallScope(
                engine.services(),
                inbound.context(),
                new CallScope.Client(inbound.format(), inbound.stream(), inbound.includeUsage(), inbound.headers()),
                forwards ? secrets.andHeaders(inbound.headers().entrySet()) : secrets,
                inbound.spending(),
                session::id,
                keepsakes(session),
                offering.route().targets().size() == 1 ? Seals.TRUST_UNKNOWN : Seals.KNOWN_ONLY,
                local);
    }

    private Keepsakes keepsakes(Session session) {
        return new Keepsakes(session.store(), inbound.caller(), historyLifetime);
    }

    private void publish(Receipt receipt) {
        engine.ledger().receipts().record(receipt);
        if (receipt.complete()) {
            Duration whole = Objects.requireNonNullElseGet(total, this::elapsed);
            engine.finished(
                    this,
                    new TurnReport(
                            receipt,
                            offering.route(),
                            identity,
                            TurnReport.Client.of(inbound.headers()),
                            request,
                            ModelCall.of(receipt, callStarts, start),
                            selected,
                            decisionOnly,
                            Objects.requireNonNullElse(routing, whole),
                            whole));
            completeReceipt.complete(receipt);
        }
    }

    private Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - start);
    }
}
