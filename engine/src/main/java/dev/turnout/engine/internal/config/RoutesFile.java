package dev.turnout.engine.internal.config;

import dev.turnout.routing.ConfigException;
import dev.turnout.routing.RouteType;
import dev.turnout.routing.Settings;
import dev.turnout.routing.internal.config.ConfigTable;
import dev.turnout.routing.internal.config.TargetReferences;
import dev.turnout.routing.internal.price.PriceLookup;
import dev.turnout.routing.internal.turn.Route;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** A routes file, with what is needed to read it, now and again when it changes. */
public record RoutesFile(Path path, Map<String, String> environment, ClassLoader plugins, InstantSource clock) {
    private static final Map<String, String> SECRET_SETTINGS =
            Map.of("llm_clients", "api_key_env", "decision_clients", "api_key_env", "keys", "secret_env");

    /** A file that uses only the route types on the class path. */
    public RoutesFile(Path path, Map<String, String> environment) {
        this(path, environment, RoutesFile.class.getClassLoader(), InstantSource.system());
    }

    /** Reads and checks the file, or throws a {@link ConfigException} about its first fault. */
    public RoutesConfig load() {
        try {
            List<String> warnings = new ArrayList<>();
            ConfigTable file = TomlFile.read(path, warnings::add);
            RoutesConfig config = read(file, warnings);
            file.rejectUnknownKeys();
            return config;
        } catch (ConfigException e) {
            throw new ConfigException("invalid server config " + e.getMessage(), e);
        }
    }

    /** The same for settings that were made in code. */
    public RoutesConfig load(ConfigTable made) {
        RoutesConfig config = read(made, new ArrayList<>());
        made.rejectUnknownKeys();
        return config;
    }

    /** The same for a text that stands in for the file. */
    public RoutesConfig parse(String text) {
        return load(TomlFile.parse(path, text, warning -> {}));
    }

    /** The file's keys and values, unchecked. */
    public ConfigTable settings() {
        return TomlFile.read(path, warning -> {});
    }

    /** The environment variables that the file takes keys from. Unlike {@link #load}, this needs none to be set. */
    public Set<String> secretVariables() {
        ConfigTable file = TomlFile.read(path, warning -> {});
        Set<String> names = new HashSet<>();
        SECRET_SETTINGS.forEach((section, key) -> {
            for (String entry :
                    file.get(section).present() ? file.table(section).keys() : List.<String>of()) {
                Settings.Value variables = file.table(section).table(entry).get(key);
                names.addAll(
                        Provider.variablesIn(file.table(section).table(entry).get("extra_headers")));
                if (variables.present()) {
                    variables.oneOrMore().forEach(variable -> names.add(variable.name()));
                }
            }
        });
        return names;
    }

    /** The catalogues in force under this file, which needs no secret. */
    public PriceLookup prices() {
        return prices(settings());
    }

    private PriceLookup prices(ConfigTable file) {
        boolean hasHome = environment.containsKey("TURNOUT_HOME") || environment.containsKey("HOME");
        return Tariffs.lookup(file.get("prices"), hasHome ? LedgerConfig.home(environment) : null);
    }

    /** Reads only the part that concerns the ledger and the keys, which needs no secret. */
    public LedgerConfig accounting() {
        return LedgerConfig.read(TomlFile.read(path, warning -> {}));
    }

    @Override
    public String toString() {
        return path.toString();
    }

    private RoutesConfig read(ConfigTable file, List<String> warnings) {
        Settings.Value version = file.get("schema_version");
        if (version.integer(0) != 1) {
            throw version.error("must be 1, the only version that this release reads");
        }
        ConnectionSettings connection = ConnectionSettings.DIRECT.overriddenBy(file);
        Tariffs prices = new Tariffs(
                prices(file), file.get("prices").present() ? file.get("prices")::error : ConfigException::new, clock);
        Map<String, Provider> clients =
                optional(file, "llm_clients", (name, table) -> Provider.read(name, table, connection, environment));
        Map<String, DecisionTarget.Client> decisionClients = optional(
                file,
                "decision_clients",
                (name, table) -> DecisionTarget.Client.read(name, table, connection, environment));
        Map<String, DecisionTarget> decisionTargets = optional(
                file, "decision_targets", (name, table) -> DecisionTarget.read(name, table, decisionClients, prices));
        Map<String, ModelTarget> targets =
                each(file.table("targets"), (name, table) -> ModelTarget.read(name, table, clients, prices));
        RoutesValidator.checkTargets(targets.values(), file.table("targets"));
        Settings.Value fallbackClient = file.get("fallback_client");
        RouteTable routes = routes(file, targets, decisionTargets);
        Secrets secrets = Secrets.of(clients.values(), decisionClients.values());
        LedgerConfig accounting = LedgerConfig.read(file);
        Keyring keyring = new Keyring(file, accounting, routes, secrets, environment);
        return new RoutesConfig(
                clients,
                targets,
                routes,
                fallbackClient.present() ? ModelTarget.named(fallbackClient, clients) : null,
                Duration.ofSeconds(file.get("response_history_seconds").integerOr(3600, 0)),
                accounting,
                keyring,
                secrets.and(keyring.secrets())
                        .andVariables(environment)
                        .andVariables(Map.of("store", String.valueOf(accounting.store()))),
                connection,
                prices,
                warnings);
    }

    private RouteTable routes(
            ConfigTable file, Map<String, ModelTarget> targets, Map<String, DecisionTarget> deciders) {
        Map<String, RouteType> types = Route.types(plugins);
        Map<String, String> owners = new HashMap<>();
        Map<String, RouteConfig> routes = each(file.table("routes"), (name, table) -> {
            RouteConfig routeConfig = RouteConfig.read(table, types, new TargetReferences(targets, deciders));
            RoutesValidator.checkRoute(routeConfig, table);
            Stream.concat(Stream.of(routeConfig.id()), routeConfig.aliases().stream())
                    .forEach(model -> {
                        String owner = owners.putIfAbsent(model, name);
                        if (owner != null && !owner.equals(name)) {
                            throw table.error(
                                    model.equals(routeConfig.id()) ? "id" : "aliases",
                                    "`" + model + "` already reaches the route `" + owner + "`; rename one of them");
                        }
                    });
            return routeConfig;
        });
        if (routes.isEmpty()) {
            throw file.error("routes", "is empty; add a route such as [routes.auto]");
        }
        return new RouteTable(routes.values());
    }

    private static <T> Map<String, T> optional(
            ConfigTable file, String key, BiFunction<String, ConfigTable, T> reader) {
        return file.get(key).present() ? each(file.table(key), reader) : misspelt(file, key);
    }

    /** A misspelt section would otherwise show up as an unknown name wherever it is used. */
    private static <T> Map<String, T> misspelt(ConfigTable file, String key) {
        file.rejectMisspelling(key);
        return Map.of();
    }

    private static <T> Map<String, T> each(ConfigTable section, BiFunction<String, ConfigTable, T> reader) {
        Map<String, T> entries = new LinkedHashMap<>();
        for (String name : section.keys()) {
            if (name.isBlank() || !name.equals(name.strip())) {
                throw section.error(name, "a name must not be blank, nor begin or end with a space");
            }
            ConfigTable table = section.table(name);
            entries.put(name, reader.apply(name, table));
            table.rejectUnknownKeys();
        }
        return entries;
    }
}
