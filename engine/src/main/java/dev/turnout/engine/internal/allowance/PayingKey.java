package dev.turnout.engine.internal.allowance;

import dev.turnout.engine.internal.call.SpendingLimit;
import dev.turnout.engine.internal.config.RouteConfig;
import dev.turnout.engine.internal.config.RoutesConfig;
import dev.turnout.ledger.internal.Key;
import dev.turnout.ledger.internal.Ledger;
import dev.turnout.routing.CallException;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.store.StoreException;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The key in {@code TURNOUT_KEY}. It is looked up for every turn, so that revoking it stops running agents. */
public final class PayingKey {
    public static final String VARIABLE = "TURNOUT_KEY";

    private final String secret;
    private final RoutesConfig config;
    private final Ledger ledger;
    private final InstantSource clock;
    private final @Nullable String name;

    public PayingKey(Map<String, String> variables, RoutesConfig config, Ledger ledger, InstantSource clock) {
        this.secret = variables.getOrDefault(VARIABLE, "").strip();
        this.config = config;
        this.ledger = ledger;
        this.clock = clock;
        this.name = key().map(Key::name).orElse(null);
    }

    /** Null while no key has ever existed. */
    public @Nullable String name() {
        return name;
    }

    /** The key, unless none has ever existed. A {@link ConfigException} says that it is missing or unknown. */
    public Optional<Key> key() {
        if (!ledger.keys().everExisted()) {
            return Optional.empty();
        }
        if (secret.isEmpty()) {
            throw new ConfigException("keys are in use, so agents need one to spend under; set " + VARIABLE
                    + " (`turnout keys create NAME` makes one)");
        }
        return Optional.of(config.keyring()
                .find(secret, ledger.keys())
                .orElseThrow(() -> new ConfigException(
                        VARIABLE + " holds no key that is in use; `turnout keys list` shows those that are")));
    }

    /** Why this key may not use a route, if it may not. */
    public Optional<String> objection(RouteConfig routeConfig) {
        return key().filter(
                        key -> !key.mayUse(routeConfig.id()) || (key.routes() != null && !inRoutesFile(routeConfig)))
                .map(key -> "the key `" + key.name() + "` may use only the routes " + key.routes()
                        + "; name one of them with `route:`, or use another key");
    }

    /** One turn's spending. */
    public SpendingLimit spending(RouteConfig routeConfig) {
        try {
            return objection(routeConfig)
                    .map(reason -> refusing(403, "route_not_allowed", reason))
                    .or(() -> key().map(key -> AllowanceLimit.of(key, ledger.accounts(), clock)))
                    .orElse(SpendingLimit.UNLIMITED);
        } catch (ConfigException | StoreException e) {
            return refusing(401, "invalid_api_key", String.valueOf(e.getMessage()));
        }
    }

    /** An option could otherwise pass for a permitted route by taking its name. */
    private boolean inRoutesFile(RouteConfig routeConfig) {
        return config.routes()
                .find(routeConfig.id())
                .filter(known -> models(known).equals(models(routeConfig)))
                .isPresent();
    }

    private static List<String> models(RouteConfig routeConfig) {
        return routeConfig.everyTarget().stream()
                .map(target -> target.model() + " at " + target.vendor())
                .toList();
    }

    private static SpendingLimit refusing(int status, String code, String reason) {
        return claim -> {
            throw new CallException(CallException.Kind.LIMIT, status, code, reason);
        };
    }
}
