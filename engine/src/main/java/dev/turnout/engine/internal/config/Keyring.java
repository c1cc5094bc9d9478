package dev.turnout.engine.internal.config;

import dev.turnout.ledger.internal.Allowance;
import dev.turnout.ledger.internal.Key;
import dev.turnout.ledger.internal.Keys;
import dev.turnout.routing.Settings;
import dev.turnout.routing.internal.config.ConfigTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The secrets of a routes file's keys. */
public final class Keyring {
    private static final int SHORTEST_SAFE = 16;

    // By hash, so that the time a look-up takes says nothing about a secret.
    private final Map<String, Key> byFingerprint = new HashMap<>();
    private final List<Secret> secrets = new ArrayList<>();

    Keyring(
            ConfigTable file,
            LedgerConfig accounting,
            RouteTable routes,
            Secrets providers,
            Map<String, String> environment) {
        for (Key key : accounting.keys()) {
            ConfigTable table = file.table("keys").table(key.name());
            add(key, table, providers, environment);
            warnOfIdleLimits(key, table, routes);
        }
    }

    /** The key with this secret: the file's, or else the store's. */
    public Optional<Key> find(String secret, Keys stored) {
        return Optional.ofNullable(byFingerprint.get(Keys.fingerprint(secret))).or(() -> stored.withSecret(secret));
    }

    List<Secret> secrets() {
        return secrets;
    }

    private void add(Key key, ConfigTable table, Secrets providers, Map<String, String> environment) {
        Settings.Value variable = table.get("secret_env");
        Secret secret = Secret.fromEnvironment(variable, environment);
        if (providers.holds(secret.value())) {
            throw variable.error("holds a provider's key, which would let its user past every limit; make up another");
        }
        Key twin = byFingerprint.putIfAbsent(Keys.fingerprint(secret.value()), key);
        if (twin != null) {
            throw variable.error("holds the same secret as the key `" + twin.name() + "`; give each key its own");
        }
        if (secret.value().length() < SHORTEST_SAFE) {
            table.warn("secret_env", "the secret is short enough to guess; `openssl rand -hex 24` makes a good one");
        }
        secrets.add(secret);
    }

    private static void warnOfIdleLimits(Key key, ConfigTable table, RouteTable routes) {
        List<PricedTarget> targets = routes.all().stream()
                .filter(routeConfig -> key.mayUse(routeConfig.id()))
                .flatMap(routeConfig -> routeConfig.everyTarget().stream())
                .distinct()
                .toList();
        if (key.allowances().stream().anyMatch(allowance -> allowance.scope() == Allowance.Scope.TOP_TIER)
                && targets.stream().noneMatch(UsageLevel.TOP_TIER::describes)) {
            table.warn(
                    "allowances", "no target of this key has usage_level = \"top_tier\", so that scope limits nothing");
        }
        List<PricedTarget> unpriced = targets.stream()
                .filter(target -> target.price().isEmpty() && !UsageLevel.FREE.describes(target))
                .toList();
        if (key.limited() && !unpriced.isEmpty()) {
            table.warn("allowances", "this key will be refused the targets " + unpriced + " until they have a price");
        }
    }
}
