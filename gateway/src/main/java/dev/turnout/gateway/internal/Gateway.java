package dev.turnout.gateway.internal;

import dev.turnout.delegation.internal.settings.Home;
import dev.turnout.engine.internal.Engine;
import dev.turnout.engine.internal.config.RoutesConfig;
import dev.turnout.gateway.internal.http.Authenticator;
import dev.turnout.gateway.internal.http.BrowserGuard;
import dev.turnout.gateway.internal.http.Connections;
import dev.turnout.gateway.internal.http.Endpoints;
import dev.turnout.gateway.internal.http.HttpExchange;
import dev.turnout.gateway.internal.monitoring.Statistics;
import dev.turnout.gateway.internal.recorder.SessionRecorder;
import dev.turnout.gateway.internal.ui.Dashboard;
import dev.turnout.ledger.internal.Ledger;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.store.SessionStore;
import io.vertx.core.Context;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.SocketAddress;
import java.net.URI;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The HTTP server around an {@link Engine}. Its ledger is the caller's to close, after this. */
public final class Gateway implements AutoCloseable {
    private static final int MAX_HEADER_BYTES = 64 * 1024;
    private static final int MAX_REQUEST_LINE = 8 * 1024;

    /** After the drain, how long cancelled turns get to write their error events and receipts. */
    private static final Duration WIND_UP = Duration.ofSeconds(3);

    private final int loops = Runtime.getRuntime().availableProcessors();
    private final ServerOptions options;
    private final Vertx vertx;
    private final Engine engine;
    private final Authenticator access;
    private final Monitoring monitoring;
    private final List<HttpServer> servers = new CopyOnWriteArrayList<>();
    private final AtomicBoolean closing = new AtomicBoolean();
    private @Nullable Dashboard dashboard;

    /** A gateway that is not yet listening, so that observers can be added first. */
    public Gateway(RoutesConfig config, Ledger ledger, InstantSource clock, ServerOptions options) {
        this(config, ledger, ledger.sessions(), clock, options);
    }

    /** The same, with sessions that are kept apart from the ledger's. */
    public Gateway(
            RoutesConfig config, Ledger ledger, SessionStore sessions, InstantSource clock, ServerOptions options) {
        this.options = options;
        this.vertx = Vertx.vertx(new VertxOptions()
                .setEventLoopPoolSize(loops)
                .setFileSystemOptions(new FileSystemOptions().setClassPathResolvingEnabled(false)));
        this.engine = new Engine(vertx, config, ledger, sessions, clock, new SecureRandom());
        this.access = new Authenticator(engine);
        this.monitoring = new Monitoring(engine);
    }

    public Engine engine() {
        return engine;
    }

    public Authenticator access() {
        return access;
    }

    /** See {@link Statistics#estimateCacheHits}. */
    public void estimateCacheHits() {
        engine.keepRequests();
        monitoring.statistics().estimateCacheHits();
    }

    public Statistics statistics() {
        return monitoring.statistics();
    }

    /** Records turns from now on, and takes scores for them. The recorder is the caller's to close, after this. */
    public void recordTo(SessionRecorder recorder) {
        monitoring.recordTo(recorder);
    }

    /** Starts listening and returns the gateway's origin, or throws a {@link ConfigException} with the remedy. */
    public URI listen() {
        return listen(Api.of(engine, options.timeouts(), monitoring));
    }

    /** Offers the dashboard too, which edits the settings in this home. Call this before listening. */
    public void addDashboard(Home home) {
        dashboard = new Dashboard(engine, home);
    }

    /** As {@link #listen}, but for the dashboard alone: no turn is taken. */
    public URI listenForDashboard() {
        return listen(Api.withoutTurns(engine));
    }

    private URI listen(Endpoints endpoints) {
        boolean loopback = BrowserGuard.isLoopback(options.host());
        if (!loopback && !access.needsKey() && !options.allowUnauthenticated()) {
            throw new ConfigException("anyone who can reach " + options.host() + " could spend your provider keys;"
                    + " make a key with `turnout keys create`, or pass --allow-unauthenticated");
        }
        Dispatcher dispatcher =
                new Dispatcher(new BrowserGuard(loopback), access, endpoints, dashboard, engine.reloadStatus());
        try {
            await(vertx.deployVerticle(
                    () -> context -> listen(context, dispatcher), new DeploymentOptions().setInstances(loops)));
        } catch (CompletionException e) {
            throw new ConfigException(
                    "cannot listen on %s port %d: %s; choose another address or port%s"
                            .formatted(
                                    options.host(),
                                    options.port(),
                                    e.getCause() == null ? e : e.getCause().getMessage(),
                                    options.tls() == null ? "" : ", or check --tls-cert and --tls-key"),
                    e);
        }
        String host = options.host().contains(":") ? "[" + options.host() + "]" : options.host();
        return URI.create((options.tls() == null ? "http://" : "https://") + host + ":"
                + servers.getFirst().actualPort());
    }

    /** Stops accepting, lets running turns finish for the drain time, and ends the rest with an error. */
    @Override
    public void close() {
        if (closing.getAndSet(true)) {
            return;
        }
        Future<?> closed = Future.join(servers.stream()
                .map(server -> server.shutdown(options.drain().plus(WIND_UP)))
                .toList());
        if (!engine.open().awaitNone(options.drain())) {
            engine.open().stopAll();
        }
        await(closed.otherwiseEmpty());
        engine.open().stopAll();
        engine.open().awaitNone(WIND_UP);
        await(vertx.close());
    }

    private Future<HttpServer> listen(Context context, Dispatcher dispatcher) {
        HttpServerOptions http = new HttpServerOptions()
                .setAcceptBacklog(options.backlog())
                .setHttp2ClearTextEnabled(false)
                .setTcpKeepAlive(true)
                .setMaxChunkSize(64 * 1024)
                .setMaxHeaderSize(MAX_HEADER_BYTES)
                .setMaxInitialLineLength(MAX_REQUEST_LINE);
        ServerOptions.Tls tls = options.tls();
        if (tls != null) {
            http.setSsl(true)
                    .setKeyCertOptions(new PemKeyCertOptions()
                            .setCertPath(tls.certificate().toString())
                            .setKeyPath(tls.key().toString()));
        }
        // The event loops share one free port, where 0 would give each its own.
        SocketAddress address = options.port() == 0
                ? SocketAddress.sharedRandomPort(1, options.host())
                : SocketAddress.inetSocketAddress(options.port(), options.host());
        Connections connections = new Connections(vertx, options.timeouts().idle(), loops);
        return vertx.createHttpServer(http)
                .connectionHandler(connections::opened)
                .requestHandler(request -> {
                    HttpExchange exchange = new HttpExchange(
                            request, context, options.timeouts().stall());
                    connections.serving(request.connection(), exchange);
                    dispatcher.accept(exchange);
                })
                .listen(address)
                .onSuccess(servers::add);
    }

    private static void await(Future<?> future) {
        future.toCompletionStage().toCompletableFuture().join();
    }
}
