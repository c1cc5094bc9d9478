package dev.turnout.engine;

import dev.turnout.engine.internal.EmbeddedEngine;
import dev.turnout.engine.internal.EngineRequest;
import dev.turnout.engine.internal.allowance.PayingKey;
import dev.turnout.engine.internal.config.LedgerConfig;
import dev.turnout.engine.internal.config.RouteConfig;
import dev.turnout.engine.internal.config.RoutesConfig;
import dev.turnout.engine.internal.config.RoutesFile;
import dev.turnout.routing.CallException;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.Strategy;
import dev.turnout.routing.internal.config.ConfigNode;
import dev.turnout.routing.internal.config.ConfigSource;
import dev.turnout.routing.internal.config.ConfigTable;
import dev.turnout.routing.internal.config.Suggestions;
import dev.turnout.routing.internal.dotted.DottedKeys;
import dev.turnout.routing.internal.session.ClientIdentity;
import dev.turnout.routing.internal.turn.HostCall;
import dev.turnout.routing.internal.turn.RealTurn;
import dev.turnout.routing.internal.turn.TurnResult;
import dev.turnout.wire.Conversation;
import dev.turnout.wire.Format;
import dev.turnout.wire.Message;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Request;
import dev.turnout.wire.Role;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The gateway's routes, in your own process. Safe to share between threads.
 *
 * <pre>{@code
 * try (Turnout turnout = Turnout.builder().routes(Path.of("routes.toml")).open()) {
 *     Turnout.Answer answer = turnout.route("auto").call("Why is the sky blue?");
 * }
 * }</pre>
 */
public final class Turnout implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Turnout.class.getName());
    private static final Duration GRACE = Duration.ofSeconds(10);

    /** A reply and its receipt, which is not yet {@link Receipt#complete} while a background judge is out. */
    public record Answer(Reply reply, Receipt receipt) {}

    private final EmbeddedEngine embedded;
    private final PayingKey payer;
    private final AtomicBoolean closed = new AtomicBoolean();

    private Turnout(EmbeddedEngine embedded, PayingKey payer) {
        this.embedded = embedded;
        this.payer = payer;
    }

    public static Builder builder() {
        return new Builder();
    }

    /** The route with this id or alias. A {@link ConfigException} says that there is none. */
    public Route route(String id) {
        var routes = embedded.engine().config().routes();
        List<String> known = routes.all().stream().map(RouteConfig::id).toList();
        return new Route(
                routes.find(id)
                        .orElseThrow(() -> new ConfigException(
                                "no route has the id `" + id + "`; " + Suggestions.remedy(id, known))),
                null);
    }

    /** Gives running turns and background judges ten seconds, cancels the rest, and stores the last receipts. */
    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            embedded.engine().open().awaitNone(GRACE);
            embedded.stopTurns();
            embedded.close();
        }
    }

    /** Where requests go. Its methods block, and interrupting the thread cancels the turn. */
    public final class Route {
        private final RouteConfig routeConfig;
        private final @Nullable String session;

        private Route(RouteConfig routeConfig, @Nullable String session) {
            this.routeConfig = routeConfig;
            this.session = session;
        }

        /** This route for one named conversation. Otherwise a request's conversation is found from its history. */
        public Route session(String id) {
            return new Route(routeConfig, id);
        }

        public Answer call(String userMessage) throws CallException {
            return call(Request.of(Conversation.of(Message.of(Role.USER, userMessage))));
        }

        public Answer call(Request request) throws CallException {
            return run(request, null);
        }

        /**
         * As {@link #call(Request)}, with the answer's text as it arrives.
         *
         * @param onText runs on the calling thread; if it throws, the turn is cancelled
         */
        public Answer stream(Request request, Consumer<String> onText) throws CallException {
            return run(request, onText);
        }

        private Answer run(Request request, @Nullable Consumer<String> onText) throws CallException {
            // It holds at most one reply's text, which the engine limits. An empty entry is the end.
            BlockingQueue<Optional<String>> texts = new LinkedBlockingQueue<>();
            RealTurn<HostCall> turn = begin(request, onText == null ? null : text -> texts.add(Optional.of(text)));
            CompletableFuture<TurnResult<HostCall>> ending = CompletableFuture.supplyAsync(
                            turn::execute, Thread::startVirtualThread)
                    .whenComplete((ended, fault) -> texts.add(Optional.empty()));
            try {
                for (Optional<String> text = texts.take(); text.isPresent(); text = texts.take()) {
                    Objects.requireNonNull(onText).accept(text.get());
                }
            } catch (InterruptedException e) {
                turn.cancel();
                Thread.currentThread().interrupt();
            } catch (RuntimeException | Error e) {
                turn.cancel();
                throw e;
            }
            return new Answer(ending.join().replyOrThrow(), ending.join().receipt());
        }

        private RealTurn<HostCall> begin(Request request, @Nullable Consumer<String> onText) throws CallException {
            if (closed.get()) {
                throw new IllegalStateException("this Turnout is closed");
            }
            return embedded.engine()
                    .newTurn(
                            new EngineRequest(
                                    onText == null ? EngineRequest.Kind.BUFFERED : EngineRequest.Kind.STREAMED,
                                    routeConfig,
                                    request,
                                    ClientIdentity.of(session, null, false, false),
                                    payer.name(),
                                    null,
                                    payer.spending(routeConfig),
                                    Map.of()),
                            onText,
                            bytes -> {});
        }
    }

    /** Takes a routes file, or the same settings in code. */
    public static final class Builder {
        private Map<String, String> environment = System.getenv();
        private Map<String, Object> made = Map.of();
        private @Nullable Path file;
        private @Nullable String store;
        private Consumer<Receipt> receipts = receipt -> {};

        private Builder() {}

        /** Default, when nothing is set in code: {@code routes.toml} in Turnout's home. */
        public Builder routes(Path routesFile) {
            file = routesFile;
            return this;
        }

        /** Adds a provider, as {@code [llm_clients.NAME]} does. The variable holds its key, if it needs one. */
        public Builder client(String name, Format format, String baseUrl, @Nullable String keyVariable) {
            Map<String, Object> keys = new HashMap<>(Map.of("format", format.key(), "base_url", baseUrl));
            if (keyVariable != null) {
                keys.put("api_key_env", keyVariable);
            }
            return entry("llm_clients", name, keys);
        }

        /** Adds one of a provider's models, as {@code [targets.NAME]} does. */
        public Builder target(String name, String client, String model) {
            return entry("targets", name, Map.of("id", model, "llm_client", client));
        }

        public Builder route(String id, Strategy strategy) {
            return entry("routes", id, strategy.with("id", id).settings());
        }

        /** Sets any other key of a routes file, as {@link Strategy#with} does: {@code "targets.weak.price.input"}. */
        public Builder with(String key, Object value) {
            made = DottedKeys.put(made, key, value);
            return this;
        }

        /** The variables that hold keys. Default: the process's. */
        public Builder environment(Map<String, String> variables) {
            environment = Map.copyOf(variables);
            return this;
        }

        /** The ledger: a file's path or a PostgreSQL URL. Default: the one that the commands use. */
        public Builder store(String location) {
            store = location;
            return this;
        }

        /** Hears every turn's receipt once it is complete, failed turns' too, on any thread. It should not block. */
        public Builder onReceipt(Consumer<Receipt> listener) {
            receipts = listener;
            return this;
        }

        /** Checks the settings and opens the ledger. A {@link ConfigException} names the first fault. */
        public Turnout open() {
            Path home = LedgerConfig.home(environment);
            RoutesConfig config = load(home);
            config.warnings().forEach(Builder::warn);
            InstantSource clock = InstantSource.system();
            EmbeddedEngine embedded =
                    EmbeddedEngine.open(config, config.accounting().location(store, environment, home), home, clock);
            try {
                Consumer<Receipt> listener = receipts;
                embedded.engine().observe(report -> listener.accept(report.receipt()));
                return new Turnout(
                        embedded,
                        new PayingKey(environment, config, embedded.engine().ledger(), clock));
            } catch (RuntimeException e) {
                embedded.close();
                throw e;
            }
        }

        private RoutesConfig load(Path home) {
            RoutesFile routes = new RoutesFile(file == null ? home.resolve("routes.toml") : file, environment);
            if (made.isEmpty()) {
                return routes.load();
            }
            if (file != null) {
                throw new ConfigException("both " + file + " and settings in code are given; use one or the other");
            }
            Map<String, Object> settings = new HashMap<>(Map.of("schema_version", 1, "targets", Map.of()));
            settings.putAll(made);
            ConfigSource origin = new ConfigSource("Turnout.builder()", "settings", Path.of(""), Builder::warn);
            return routes.load(ConfigTable.of((ConfigNode.Mapping) ConfigNode.of(settings), origin));
        }

        /** A name may hold dots, as in "gpt-5.1", so it is not part of a dotted key. */
        private Builder entry(String section, String name, Map<String, Object> keys) {
            for (Map.Entry<String, Object> key : keys.entrySet()) {
                made = DottedKeys.put(made, List.of(section, name, key.getKey()), key.getValue());
            }
            return this;
        }

        private static void warn(String warning) {
            LOG.log(System.Logger.Level.WARNING, warning);
        }
    }
}
