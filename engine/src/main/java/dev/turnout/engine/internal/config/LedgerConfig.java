package dev.turnout.engine.internal.config;

import dev.turnout.ledger.internal.Allowance;
import dev.turnout.ledger.internal.Key;
import dev.turnout.ledger.internal.Ledger;
import dev.turnout.ledger.internal.Window;
import dev.turnout.routing.Settings;
import dev.turnout.routing.internal.config.ConfigTable;
import dev.turnout.routing.internal.config.Suggestions;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a routes file says about the ledger and the keys. It can be read without any secret in the environment.
 *
 * @param store a path, or a URL that may hold a password
 * @param retention how long receipts are kept; null is for good
 */
public record LedgerConfig(
        @Nullable String store, @Nullable Duration retention, ZoneId zone, List<Key> keys, List<String> routeIds) {
    /** Where there is no routes file. */
    public static final LedgerConfig NONE = new LedgerConfig(null, null, ZoneOffset.UTC, List.of(), List.of());

    private static final double MOST_USD = 1e9;

    private static final int MOST_DAYS = 36_500;

    static LedgerConfig read(ConfigTable file) {
        ConfigTable routes = file.table("routes");
        List<String> routeIds = routes.keys().stream()
                .map(name -> routes.table(name).get("id").name())
                .toList();
        Settings.Value days = file.get("retention_days");
        return new LedgerConfig(
                file.get("store").optional().map(LedgerConfig::store).orElse(null),
                days.present() ? Duration.ofDays(days.integer(1, MOST_DAYS)) : null,
                file.get("time_zone").optional().map(LedgerConfig::zone).orElse(ZoneOffset.UTC),
                file.get("keys").present() ? keys(file.table("keys"), routeIds) : List.of(),
                routeIds);
    }

    /** The keys in use: the file's, and then the store's. */
    public List<Key> allKeys(Ledger ledger) {
        return Stream.concat(keys.stream(), ledger.keys().inUse().stream()).toList();
    }

    public Optional<Key> key(String name, Ledger ledger) {
        return allKeys(ledger).stream().filter(key -> key.name().equals(name)).findFirst();
    }

    /** Turnout's home, which holds the ledger unless another place is named. */
    public static Path home(Map<String, String> environment) {
        String home = environment.getOrDefault("TURNOUT_HOME", "");
        return home.isBlank()
                ? Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")), ".turnout")
                : Path.of(home);
    }

    /** The ledger's place: the one that a command was given, {@code TURNOUT_STORE}, the file's, or the home's. */
    public String location(@Nullable String given, Map<String, String> environment, Path home) {
        return Stream.of(given, environment.get("TURNOUT_STORE"), store)
                .map(named -> Objects.requireNonNullElse(named, ""))
                .filter(named -> !named.isBlank())
                .findFirst()
                .orElseGet(() -> home.resolve("turnout.db").toString());
    }

    /** Puts these settings in force, as a process that spends must. */
    public void applyTo(Ledger ledger) {
        ledger.accounts().useZone(zone);
        ledger.keepReceiptsFor(retention);
        ledger.keys().declare(keys.stream().map(Key::name).toList());
    }

    @Override
    public String toString() {
        return "accounting for " + keys;
    }

    private static String store(Settings.Value value) {
        return value.text().contains("://")
                ? value.text().strip()
                : value.path().toString();
    }

    private static ZoneId zone(Settings.Value value) {
        String name = ZoneId.getAvailableZoneIds().stream()
                .filter(value.name()::equalsIgnoreCase)
                .findFirst()
                .orElseGet(value::name);
        try {
            return ZoneId.of(name);
        } catch (DateTimeException e) {
            throw value.error("is not a time zone; write one such as \"Europe/Berlin\" or \"+05:30\"");
        }
    }

    private static List<Key> keys(ConfigTable section, List<String> routeIds) {
        return section.keys().stream()
                .map(name -> {
                    try {
                        return key(name, section.table(name), routeIds);
                    } catch (IllegalArgumentException e) {
                        throw section.error(name, String.valueOf(e.getMessage()));
                    }
                })
                .toList();
    }

    private static Key key(String name, ConfigTable table, List<String> routeIds) {
        Settings.Value routes = table.get("routes");
        Settings.Value allowances = table.get("allowances");
        Key key = new Key(
                name,
                table.get("admin").flagOr(false),
                routes.present()
                        ? routes.oneOrMore().stream()
                                .map(route -> route(route, routeIds))
                                .toList()
                        : null,
                allowances.present()
                        ? allowances.oneOrMore().stream()
                                .map(each -> allowance(each.table()))
                                .toList()
                        : List.of(),
                rateLimit(table.get("requests_per_minute")),
                rateLimit(table.get("max_concurrent")));
        Settings.Value unused = table.get("secret_env");
        // A misspelt limit must never pass for no limit.
        table.rejectUnknownKeys();
        return key;
    }

    private static @Nullable Integer rateLimit(Settings.Value value) {
        return value.present() ? Math.toIntExact(value.integer(1, Key.MAX_RATE_LIMIT)) : null;
    }

    private static String route(Settings.Value value, List<String> routeIds) {
        if (!routeIds.contains(value.name())) {
            throw value.error(
                    "no route has the id `" + value.name() + "`; " + Suggestions.remedy(value.name(), routeIds));
        }
        return value.name();
    }

    private static Allowance allowance(Settings table) {
        Window window = table.get("window").oneOf(Window.class);
        Settings.Value scope = table.get("scope");
        BigDecimal usd = table.get("usd").decimal(0, MOST_USD);
        return new Allowance(window, scope.present() ? scope.oneOf(Allowance.Scope.class) : Allowance.Scope.ALL, usd);
    }
}
