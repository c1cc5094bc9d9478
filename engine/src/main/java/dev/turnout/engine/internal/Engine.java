package dev.turnout.engine.internal;

import dev.turnout.engine.internal.call.AuxiliaryCall;
import dev.turnout.engine.internal.call.HttpModelCaller;
import dev.turnout.engine.internal.call.LiveReply;
import dev.turnout.engine.internal.call.ProviderClient;
import dev.turnout.engine.internal.config.ModelTarget;
import dev.turnout.engine.internal.config.RoutesConfig;
import dev.turnout.engine.internal.config.Secrets;
import dev.turnout.ledger.internal.Ledger;
import dev.turnout.routing.CallException;
import dev.turnout.routing.internal.session.Sessions;
import dev.turnout.routing.internal.store.FailOpenStore;
import dev.turnout.routing.internal.store.SessionStore;
import dev.turnout.routing.internal.store.StoreException;
import dev.turnout.routing.internal.turn.FinishedTurn;
import dev.turnout.routing.internal.turn.HostCall;
import dev.turnout.routing.internal.turn.RealTurn;
import dev.turnout.routing.internal.turn.TurnFactory;
import dev.turnout.routing.internal.turn.TurnRequest;
import dev.turnout.wire.Request;
import dev.turnout.wire.internal.protocol.Protocol;
import dev.turnout.wire.internal.request.CallOptions;
import dev.turnout.wire.internal.request.ClientRequest;
import dev.turnout.wire.internal.request.ReplyCache;
import dev.turnout.wire.internal.request.TokenEstimate;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import java.time.InstantSource;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Begins turns under the routes file now in force. A turn keeps the one that it began with. */
public final class Engine {
    private static final System.Logger LOG = System.getLogger(Engine.class.getName());

    /** What a compatible server without an endpoint answers. */
    private static final Set<Integer> NO_SUCH_ENDPOINT = Set.of(404, 405, 501);

    private final Vertx vertx;
    private final Ledger ledger;
    private final SessionStore store;
    private final TurnFactory turns;
    private final ProviderClient providers;
    private final List<Consumer<FinishedTurn>> observers = new CopyOnWriteArrayList<>();
    private final OpenTurns open = new OpenTurns();
    private final ReloadStatus reloadStatus;
    private volatile RoutesConfig config;
    private volatile boolean keepsRequests;
    private volatile @Nullable Consumer<TurnTranscript> recorder;

    /** The generator names receipts and sessions, and is used from many threads. */
    public Engine(Vertx vertx, RoutesConfig config, Ledger ledger, InstantSource clock, RandomGenerator random) {
        this(vertx, config, ledger, ledger.sessions(), clock, random);
    }

    /** An engine whose sessions are kept apart from the ledger's. */
    public Engine(
            Vertx vertx,
            RoutesConfig config,
            Ledger ledger,
            SessionStore store,
            InstantSource clock,
            RandomGenerator random) {
        this.store = store;
        this.reloadStatus = new ReloadStatus(clock);
        this.vertx = vertx;
        this.config = config;
        this.ledger = ledger;
        this.turns = new TurnFactory(store, clock, random);
        this.providers = new ProviderClient(vertx, ledger.sessions(), clock, random);
        config.accounting().applyTo(ledger);
        ModelDiscovery.learnContextWindows(config, providers);
    }

    public RoutesConfig config() {
        return config;
    }

    public void reload(RoutesConfig next) {
        try {
            next.accounting().applyTo(ledger);
        } catch (StoreException e) {
            LOG.log(System.Logger.Level.WARNING, "the store was not told of the routes file's keys: " + e.getMessage());
        }
        if (!Objects.equals(next.accounting().store(), config.accounting().store())) {
            LOG.log(System.Logger.Level.WARNING, "a change of store takes effect only after a restart");
        }
        config = next;
        reloadStatus.recordSuccess();
        ModelDiscovery.learnContextWindows(next, providers);
    }

    public ReloadStatus reloadStatus() {
        return reloadStatus;
    }

    public Ledger ledger() {
        return ledger;
    }

    public Sessions sessions() {
        return turns.sessions();
    }

    public ProviderClient providers() {
        return providers;
    }

    /** The turns whose receipts are not yet complete. */
    public OpenTurns open() {
        return open;
    }

    /** Tells an observer of every turn once its receipt is complete, on that turn's thread. */
    public void observe(Consumer<FinishedTurn> observer) {
        observers.add(observer);
    }

    /** Shows a recorder the text of every answered turn but maintenance calls. Each such turn then has a session. */
    public void recordTo(Consumer<TurnTranscript> next) {
        recorder = next;
        keepRequests();
    }

    /** Keeps each stream's request to its end, for an observer that reads the conversation. */
    public void keepRequests() {
        keepsRequests = true;
    }

    boolean keepsRequests() {
        return keepsRequests;
    }

    @Nullable
    Consumer<TurnTranscript> recorder() {
        return recorder;
    }

    /**
     * A turn for a client over HTTP, which the caller must then execute. This blocks while the ledger is behind.
     *
     * @param context the event loop on which the reply is relayed
     * @param client is given the reply when its output has begun
     */
    public RealTurn<HostCall> newTurn(
            RoutesConfig under, EngineRequest asked, Context context, Consumer<LiveReply> client) {
        return newTurn(under, asked, context, client, bytes -> {});
    }

    private RealTurn<HostCall> newTurn(
            RoutesConfig under,
            EngineRequest asked,
            Context context,
            Consumer<LiveReply> client,
            LongConsumer progress) {
        ledger.receipts().awaitRoom();
        Request request = replies(under, asked).resume(asked.request(), context);
        TurnRequest turn = new TurnRequest(
                asked.route().route(),
                request,
                asked.identity(),
                asked.key(),
                asked.parentId(),
                Admission.forced(asked),
                asked.kind() == EngineRequest.Kind.DECISION);
        return open.add(turns.newTurn(
                turn, session -> new EngineHost(this, under, asked, request, session, context, client, progress)));
    }

    /** The same for an agent in this process. On an event loop, the listeners hear the answer's text, and how many bytes of output a call has had. */
    public RealTurn<HostCall> newTurn(EngineRequest asked, @Nullable Consumer<String> onText, LongConsumer progress)
            throws CallException {
        Context context = vertx.getOrCreateContext();
        try {
            return newTurn(
                    config,
                    asked,
                    context,
                    reply -> {
                        if (onText != null) {
                            CompletableFuture.runAsync(
                                            () -> reply.relay().onText(onText),
                                            task -> context.runOnContext(unused -> task.run()))
                                    .join();
                        }
                    },
                    progress);
        } catch (StoreException e) {
            throw new CallException(
                    CallException.Kind.UNAVAILABLE, 503, "store_unavailable", String.valueOf(e.getMessage()));
        }
    }

    /** Counts a client's tokens, which is free. Where no target can, the answer has {@code "estimated": true}. */
    public ObjectNode countTokens(
            RoutesConfig under, EngineRequest asked, Context context, Consumer<Runnable> onDisconnect)
            throws CallException {
        Admission.checkCredentials(asked);
        ReplyStore replies = replies(under, asked);
        Request request = replies.resume(asked.request(), context);
        Optional<ModelTarget> target = Admission.sameFormat(asked);
        try {
            if (target.isPresent()) {
                AuxiliaryCall call = AuxiliaryCall.start(
                        target.get(),
                        Protocol.Operation.COUNT_TOKENS,
                        request,
                        caller(under, asked, context, () -> "", replies, bytes -> {}));
                onDisconnect.accept(call::cancel);
                return call.body();
            }
        } catch (CallException e) {
            if (!NO_SUCH_ENDPOINT.contains(e.status())) {
                throw e;
            }
        }
        return Objects.requireNonNull(asked.client())
                .protocol()
                .tokenCount(TokenEstimate.of(request.conversation()))
                .put("estimated", true);
    }

    HttpModelCaller caller(
            RoutesConfig under,
            EngineRequest asked,
            Context context,
            Supplier<String> session,
            ReplyCache cache,
            LongConsumer progress) {
        ClientRequest client = asked.client();
        Secrets secrets = client == null ? under.secrets().andThoseOf(asked.route()) : under.secrets();
        return new HttpModelCaller(
                providers,
                context,
                new HttpModelCaller.Client(
                        client == null ? null : client.format(),
                        asked.kind() == EngineRequest.Kind.STREAMED || asked.kind() == EngineRequest.Kind.GATHERED,
                        client != null && client.includeUsage(),
                        asked.headers()),
                asked.route().forwardingClients().isEmpty()
                        ? secrets
                        : secrets.andHeaders(asked.headers().entrySet()),
                asked.spending(),
                session,
                cache,
                asked.route().answerers().size() == 1
                        ? CallOptions.Signatures.TRUST_UNKNOWN
                        : CallOptions.Signatures.KNOWN_ONLY,
                client == null,
                asked.kind() == EngineRequest.Kind.STREAMED,
                progress);
    }

    /** Without its history a continuation is refused or passed on whole, so an outage here is never silent. */
    private ReplyStore replies(RoutesConfig under, EngineRequest asked) {
        return new ReplyStore(new FailOpenStore(store, unavailable -> {}), asked.key(), under.responseHistory());
    }

    String newReceiptId() {
        return turns.newReceiptId();
    }

    void report(FinishedTurn report) {
        for (Consumer<FinishedTurn> observer : observers) {
            try {
                observer.accept(report);
            } catch (RuntimeException e) {
                LOG.log(
                        System.Logger.Level.WARNING,
                        "could not report " + report.receipt().id(),
                        e);
            }
        }
    }

    /** The time in the calendar of reports and allowances. */
    public ZonedDateTime now() {
        return providers().clock().instant().atZone(config().accounting().zone());
    }
}
