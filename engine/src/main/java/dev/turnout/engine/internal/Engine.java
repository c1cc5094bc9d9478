package dev.turnout.engine.internal;

import dev.turnout.engine.internal.call.CallScope;
import dev.turnout.engine.internal.call.Standings;
import dev.turnout.engine.internal.config.Config;
import dev.turnout.engine.internal.config.Offering;
import dev.turnout.engine.internal.config.Provider;
import dev.turnout.engine.internal.http.Transport;
import dev.turnout.engine.internal.plan.UpstreamPlans;
import dev.turnout.ledger.internal.Ledger;
import dev.turnout.routing.internal.session.Sessions;
import dev.turnout.routing.internal.store.SessionStore;
import dev.turnout.routing.internal.store.StoreException;
import dev.turnout.routing.internal.turn.TurnRunner;
import io.vertx.core.Vertx;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Begins turns under the routes file now in force. A turn keeps the one that it began with. */
public final class Engine {
    private static final System.Logger LOG = System.getLogger(Engine.class.getName());

    private final Vertx vertx;
    private final Ledger ledger;
    private final SessionStore store;
    private final TurnRunner runner;
    private final CallScope.Services services;
    private final List<Consumer<TurnReport>> observers = new CopyOnWriteArrayList<>();
    private final OpenJobs open = new OpenJobs();
    private final ReloadStatus reloadStatus;
    private volatile Config config;
    private volatile @Nullable Consumer<AnsweredTurn> recorder;

    /** The generator names receipts and sessions, and is used from many threads. */
    public Engine(Vertx vertx, Config config, Ledger ledger, InstantSource clock, RandomGenerator random) {
        this(vertx, config, ledger, ledger.sessions(), clock, random);
    }

    /** An engine whose sessions are kept apart from the ledger's. */
    public Engine(
            Vertx vertx,
            Config config,
            Ledger ledger,
            SessionStore store,
            InstantSource clock,
            RandomGenerator random) {
        this.store = store;
        this.reloadStatus = new ReloadStatus(clock);
        this.vertx = vertx;
        this.config = config;
        this.ledger = ledger;
        this.runner = new TurnRunner(store, clock, random);
        Transport transport = new Transport(vertx);
        UpstreamPlans plans = new UpstreamPlans(vertx, transport, ledger.sessions(), clock);
        config.accounting().applyTo(ledger);
        this.services = new CallScope.Services(transport, new Standings(random), plans, clock, random);
        ContextDiscovery.start(config, services.transport(), vertx);
    }

    public Config config() {
        return config;
    }

    public void reload(Config next) {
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
        ContextDiscovery.start(next, services.transport(), vertx);
    }

    public ReloadStatus reloadStatus() {
        return reloadStatus;
    }

    public Ledger ledger() {
        return ledger;
    }

    public Sessions sessions() {
        return runner.sessions();
    }

    public CallScope.Services services() {
        return services;
    }

    /** The models that a provider says it has; none if it does not say. Blocks for a few seconds at most. */
    public List<ListedModel> modelsAt(Provider provider) {
        return ListedModel.at(provider, services.transport(), vertx);
    }

    /** The turns whose receipts are not yet complete. */
    public OpenJobs open() {
        return open;
    }

    /** Tells an observer of every turn once its receipt is complete, on that turn's thread. */
    public void observe(Consumer<TurnReport> observer) {
        observers.add(observer);
    }

    /** Shows a recorder the text of every answered turn but maintenance calls. Each such turn then has a session. */
    public void recordTo(Consumer<AnsweredTurn> next) {
        recorder = next;
    }

    @Nullable
    Consumer<AnsweredTurn> recorder() {
        return recorder;
    }

    /** Begins a turn on a route of this config. Blocks while the ledger is behind. */
    public Job begin(Config under, Offering offering, Inbound inbound) {
        return admit(under, offering, inbound);
    }

    /** Begins a turn for an agent in this process, which must then run it. Blocks while the ledger is behind. */
    public LocalTurn begin(LocalTurn.Order order) {
        LocalTurn.Asking asking = new LocalTurn.Asking(order, vertx.getOrCreateContext());
        return new LocalTurn(admit(config, order.offering(), asking), asking);
    }

    private Job admit(Config under, Offering offering, Asker inbound) {
        ledger.receipts().awaitRoom();
        Job job = new Job(this, under, offering, inbound);
        open.add(job);
        return job;
    }

    SessionStore store() {
        return store;
    }

    TurnRunner runner() {
        return runner;
    }

    void finished(Job job, TurnReport report) {
        report(report);
        open.remove(job);
    }

    void report(TurnReport report) {
        for (Consumer<TurnReport> observer : observers) {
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
}
