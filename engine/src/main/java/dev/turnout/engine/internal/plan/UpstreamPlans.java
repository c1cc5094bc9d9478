package dev.turnout.engine.internal.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.turnout.engine.internal.config.Provider;
import dev.turnout.engine.internal.config.RoutesConfig;
import dev.turnout.engine.internal.config.Secret;
import dev.turnout.engine.internal.http.Fetch;
import dev.turnout.engine.internal.http.HttpTransport;
import dev.turnout.engine.internal.http.OutgoingRequest;
import dev.turnout.routing.CallException;
import dev.turnout.routing.internal.store.SessionStore;
import dev.turnout.routing.internal.store.StoreException;
import dev.turnout.wire.internal.Digest;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.error.ProviderError;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The plans that providers report, drawn as they send them. Each key of a pool has its own. */
public final class UpstreamPlans {
    /** The path of the keep-going switch, here and at a provider. */
    public static final String SWITCH = "/api/billing/keep-going-on-credits";

    /** The path of the account, here and at a provider. */
    public static final String ACCOUNT = "/api/oauth/account";

    private static final Duration PATIENCE = Duration.ofSeconds(4);
    private static final Duration ACCOUNT_LIFETIME = Duration.ofSeconds(60);
    private static final Duration SIGHTING_LIFETIME = Duration.ofDays(31);
    private static final int MOST_LOGINS = 1_000;

    /** One plan. Where the provider has several keys, the credential is the variable that holds its key. */
    public record Plan(String provider, @Nullable String credential, UsageWindow window) {
        public static final String LATEST_LOGIN = "the latest login";

        public ObjectNode json() {
            return Json.object()
                    .put("provider", provider)
                    .put("credential", credential)
                    .setAll(window.account());
        }
    }

    private record Login(Provider provider, @Nullable Secret key) {
        String id() {
            return "plan:" + Digest.of(provider.baseUrl().toString(), key == null ? "" : key.value());
        }
    }

    private final Vertx vertx;
    private final HttpTransport transport;
    private final SessionStore store;
    private final InstantSource clock;
    private final Cache<Login, UsageWindow> sightings =
            Caffeine.newBuilder().maximumSize(MOST_LOGINS).build();
    private final Cache<Login, Optional<UsageWindow>> accounts;

    public UpstreamPlans(Vertx vertx, HttpTransport transport, SessionStore store, InstantSource clock) {
        this.vertx = vertx;
        this.transport = transport;
        this.store = store;
        this.clock = clock;
        this.accounts = Caffeine.newBuilder()
                .maximumSize(MOST_LOGINS)
                .ticker(() -> TimeUnit.MILLISECONDS.toNanos(clock.millis()))
                .expireAfterWrite(ACCOUNT_LIFETIME)
                .build();
    }

    /** Keeps the gauges in a response's headers, for other processes too. Of forwarded logins, only a subscription's latest are kept. */
    public void saw(Provider provider, @Nullable Secret key, Map<String, String> headers) {
        UsageWindow window = (provider.forwardAuth()
                        ? UsageWindow.ofSubscription(headers)
                        : UsageWindow.ofHeaders(headers, clock.instant()))
                .orElse(null);
        Login login = new Login(provider, key);
        if (window == null || window.equals(sightings.asMap().put(login, window))) {
            return;
        }
        try {
            store.putAll(Map.of(login.id(), window.account().toString()), SIGHTING_LIFETIME);
        } catch (StoreException e) {
            // The turn must not fail over this. Forgetting it makes the next response try again.
            sightings.invalidate(login);
        }
    }

    /** Every plan with windows: from its account where the provider answers, and from the last headers seen. */
    public List<Plan> all(RoutesConfig config) {
        return of(config.clients().values(), config);
    }

    /** The same for some of the providers. */
    public List<Plan> of(Collection<Provider> providers, RoutesConfig config) {
        List<Login> logins = providers.stream().flatMap(UpstreamPlans::logins).toList();
        Map<Login, Optional<UsageWindow>> known = accounts.getAll(logins, missing -> {
            Map<Login, Fetch> fetches = new HashMap<>();
            missing.forEach(login -> fetches.put(login, send(login, "GET", ACCOUNT, "")));
            Map<Login, Optional<UsageWindow>> found = new HashMap<>();
            fetches.forEach((login, fetch) -> found.put(login, account(fetch.await(), config)));
            return found;
        });
        Stream<Login> forwarded =
                providers.stream().filter(Provider::forwardAuth).map(provider -> new Login(provider, null));
        return Stream.concat(logins.stream(), forwarded)
                .flatMap(login -> plan(login, known.getOrDefault(login, Optional.empty())).stream())
                .toList();
    }

    /** What the provider's latest responses to this process said of its plans. Asks nobody. */
    public List<UsageWindow> lastSeen(Provider provider) {
        return sightings.getAllPresent(logins(provider).toList()).values().stream()
                .flatMap(window -> window.stillTrueAt(clock.instant()).stream())
                .toList();
    }

    /** The models that the provider's account recommends, in its order. */
    public List<String> featured(Provider provider) {
        return logins(provider)
                .limit(1)
                .map(login -> send(login, "GET", ACCOUNT, "").await())
                .flatMap(result -> result instanceof Fetch.Response response && response.status() == 200
                        ? UsageWindow.featured(response.body().toString(UTF_8)).stream()
                        : Stream.empty())
                .toList();
    }

    /** Sets the provider's own switch, for each of its keys. */
    public void keepGoing(Provider provider, boolean enabled, RoutesConfig config) throws CallException {
        if (provider.forwardAuth()) {
            throw new CallException(
                    CallException.Kind.REJECTED,
                    400,
                    "invalid_request_error",
                    provider.name() + " is called with each caller's own key, so set the switch at the provider");
        }
        for (Login login : logins(provider).toList()) {
            Fetch.Result result = send(
                            login,
                            "PATCH",
                            SWITCH,
                            Json.object().put("enabled", enabled).toString())
                    .await();
            String problem = switch (result) {
                case Fetch.Broken(var transportError) -> transportError.detail();
                case Fetch.Response response ->
                    response.status() / 100 == 2
                            ? null
                            : "HTTP " + response.status() + ", "
                                    + ProviderError.parse(
                                                    response.status(),
                                                    response.body().getBytes())
                                            .message();
            };
            if (problem != null) {
                String message =
                        "%s did not take the switch%s (%s); if it keeps accounts elsewhere, set its account_url"
                                .formatted(
                                        provider.name(),
                                        login.key() == null
                                                ? ""
                                                : " for " + login.key().source(),
                                        problem);
                throw new CallException(
                        CallException.Kind.UNAVAILABLE,
                        502,
                        "upstream_error",
                        config.secrets().redact(message));
            }
            accounts.invalidate(login);
        }
    }

    private Optional<Plan> plan(Login login, Optional<UsageWindow> account) {
        Optional<UsageWindow> seen = Optional.ofNullable(store.get(login.id()))
                .flatMap(stored -> UsageWindow.ofAccount(stored, clock.instant()))
                .flatMap(window -> window.stillTrueAt(clock.instant()));
        String credential = login.key() != null && login.provider().keys().size() > 1
                ? login.key().source()
                : login.provider().forwardAuth() ? Plan.LATEST_LOGIN : null;
        return account.map(window -> seen.map(window::raisedBy).orElse(window))
                .or(() -> seen)
                .map(window -> new Plan(login.provider().name(), credential, window));
    }

    private Optional<UsageWindow> account(Fetch.Result result, RoutesConfig config) {
        return result instanceof Fetch.Response response && response.status() == 200
                ? UsageWindow.ofAccount(config.secrets().redact(response.body().toString(UTF_8)), clock.instant())
                : Optional.empty();
    }

    private static Stream<Login> logins(Provider provider) {
        if (provider.forwardAuth()) {
            return Stream.empty();
        }
        return provider.keys().isEmpty()
                ? Stream.of(new Login(provider, null))
                : provider.keys().stream().map(key -> new Login(provider, key));
    }

    private Fetch send(Login login, String method, String path, String body) {
        Provider provider = login.provider();
        Map<String, String> headers = new HashMap<>(provider.extraHeaders());
        headers.put("content-type", "application/json");
        if (login.key() != null) {
            headers.put("authorization", "Bearer " + login.key().value());
        }
        OutgoingRequest request = new OutgoingRequest(
                method,
                provider.account(path),
                provider.connection(),
                headers,
                body.getBytes(UTF_8),
                PATIENCE,
                PATIENCE);
        return new Fetch(transport, vertx.getOrCreateContext(), request);
    }
}
