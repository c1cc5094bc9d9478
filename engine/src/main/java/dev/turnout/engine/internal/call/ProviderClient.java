package dev.turnout.engine.internal.call;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.turnout.engine.internal.config.Provider;
import dev.turnout.engine.internal.config.Secrets;
import dev.turnout.engine.internal.http.Fetch;
import dev.turnout.engine.internal.http.HttpTransport;
import dev.turnout.engine.internal.http.OutgoingRequest;
import dev.turnout.engine.internal.plan.UpstreamPlans;
import dev.turnout.routing.internal.store.MemoryStore;
import dev.turnout.routing.internal.store.SessionStore;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.reply.codec.ReplyIdentity;
import dev.turnout.wire.internal.request.CallOptions;
import io.vertx.core.Vertx;
import java.net.URI;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HexFormat;
import java.util.Map;
import java.util.Random;
import java.util.random.RandomGenerator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** What all calls to providers share in one process: the connections, and what is known of each provider's state. */
public final class ProviderClient {
    private final Vertx vertx;
    private final HttpTransport transport;
    private final UpstreamPlans plans;
    private final InstantSource clock;
    private final RandomGenerator random;

    /** A provider that a reload leaves unchanged keeps its entry. */
    private final LoadingCache<Provider, ProviderHealth> health;

    /** The generator is used from many threads. */
    public ProviderClient(Vertx vertx, SessionStore store, InstantSource clock, RandomGenerator random) {
        this.vertx = vertx;
        this.transport = new HttpTransport(vertx);
        this.plans = new UpstreamPlans(vertx, transport, store, clock);
        this.clock = clock;
        this.random = random;
        this.health = Caffeine.newBuilder().maximumSize(10_000).build(provider -> new ProviderHealth(provider, random));
    }

    /** Calls models for a tool of Turnout's own, under no limit, storing nothing, and knowing of no earlier failure. */
    public static HttpModelCaller standalone(
            Vertx vertx, InstantSource clock, Secrets secrets, HttpModelCaller.Client client) {
        return new HttpModelCaller(
                new ProviderClient(vertx, new MemoryStore(clock), clock, new Random()),
                vertx.getOrCreateContext(),
                client,
                secrets,
                SpendingLimit.UNLIMITED,
                () -> "",
                keys -> Map.of(),
                CallOptions.Signatures.NONE,
                false,
                client.stream(),
                bytes -> {});
    }

    public HttpTransport transport() {
        return transport;
    }

    public UpstreamPlans plans() {
        return plans;
    }

    public InstantSource clock() {
        return clock;
    }

    public RandomGenerator random() {
        return random;
    }

    public ReplyIdentity newReplyIdentity(String model) {
        return new ReplyIdentity(
                model,
                HexFormat.of().toHexDigits(random.nextLong()),
                clock.instant().getEpochSecond());
    }

    /** The JSON at one of a provider's addresses. It is a missing node if none came in time. */
    public JsonNode get(Provider provider, URI address, Duration timeout) {
        Map<String, String> headers = ProxyHeaders.upstream(
                provider,
                provider.keys().stream().findFirst().orElse(null),
                new HttpModelCaller.Client(null, false, false, Map.of()));
        Fetch.Result result = new Fetch(
                        transport,
                        vertx.getOrCreateContext(),
                        new OutgoingRequest(
                                "GET", address, provider.connection(), headers, new byte[0], timeout, timeout))
                .await();
        JsonNode json = result instanceof Fetch.Response response && response.status() == 200
                ? Json.parse(response.body().getBytes())
                : null;
        return json == null ? MissingNode.getInstance() : json;
    }

    ProviderHealth health(Provider provider) {
        return health.get(provider);
    }
}
