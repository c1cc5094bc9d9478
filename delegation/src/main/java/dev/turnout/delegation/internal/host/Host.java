package dev.turnout.delegation.internal.host;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.turnout.delegation.internal.route.Routing;
import dev.turnout.delegation.internal.sandbox.ScratchSpace;
import dev.turnout.delegation.internal.settings.Home;
import dev.turnout.delegation.internal.settings.KnownSecrets;
import dev.turnout.delegation.internal.settings.Plugins;
import dev.turnout.delegation.internal.settings.Profile;
import dev.turnout.delegation.internal.snapshot.Checkpoint;
import dev.turnout.delegation.internal.snapshot.SnapshotArchive;
import dev.turnout.delegation.internal.tools.Premises;
import dev.turnout.delegation.internal.tools.ToolPolicy;
import dev.turnout.delegation.internal.tools.Workshop;
import dev.turnout.engine.internal.Embedded;
import dev.turnout.engine.internal.Engine;
import dev.turnout.engine.internal.allowance.Payer;
import dev.turnout.engine.internal.config.Config;
import dev.turnout.engine.internal.config.RoutesFile;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.config.Node;
import dev.turnout.routing.internal.config.Origin;
import dev.turnout.routing.internal.config.Table;
import dev.turnout.routing.internal.store.StoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Everything that a process needs to run agents. Close it after them. */
public final class Host implements AutoCloseable {
    /**
     * Where and as whom agents run.
     *
     * @param routes a routes file that must exist; null for the home's own, if it has one
     * @param store the ledger's place; null for the usual one
     * @param overMcp whether the caller is an MCP client, whose images must lie in the working directory
     */
    public record Setup(
            Home home,
            @Nullable Path routes,
            @Nullable String store,
            Path directory,
            boolean overMcp,
            InstantSource clock,
            Consumer<String> warnings) {
        Path routesPath() {
            return routes == null ? home.folder().resolve("routes.toml") : routes;
        }

        String storeUnder(Config config) {
            return config.accounting().location(store, home.environment(), home.folder());
        }

        Routing routing() {
            return Routing.load(home, routesFile().orElse(null));
        }

        /** The routes file as agents read it, or a stand-in where there is none. */
        public Config config() {
            return routesFile().map(RoutesFile::load).orElseGet(() -> noRoutes(this));
        }

        private Optional<RoutesFile> routesFile() {
            if (routes == null && !Files.exists(routesPath())) {
                return Optional.empty();
            }
            ClassLoader plugins = new Plugins(home, home.config()).loader();
            return Optional.of(new RoutesFile(routesPath(), home.launcher().variables(), plugins, clock));
        }

        @Override
        public String toString() {
            return "agents in " + directory;
        }
    }

    private final Setup setup;
    private final Embedded embedded;
    private final Engine engine;
    private final Payer payer;
    private final KnownSecrets secrets = new KnownSecrets();
    private final Premises premises;
    private final Workshop workshop;
    private final SnapshotArchive snapshots;
    private final LoadingCache<Profile, ToolPolicy> policies;

    private Host(Setup setup, Embedded embedded, Config config) {
        Profile launcher = setup.home().launcher();
        this.setup = setup;
        this.embedded = embedded;
        this.engine = embedded.engine();
        this.payer = new Payer(launcher.variables(), config, engine.ledger(), setup.clock());
        secrets.learn(config.secrets());
        secrets.learnFrom(setup.home());
        this.premises = premises(config);
        this.snapshots = new SnapshotArchive(
                setup.home().folder(), setup.home().environment(), premises.offLimits(), setup.clock());
        try {
            snapshots.prune();
        } catch (IOException e) {
            setup.warnings().accept("cannot delete old snapshots: " + e.getMessage());
        }
        this.workshop =
                new Workshop(premises, launcher.settings(setup.warnings()), launcher.variables(), setup.directory());
        this.policies = Caffeine.newBuilder()
                .weakKeys()
                .maximumSize(256)
                .build(profile ->
                        workshop.policy(profile.settings(setup.warnings()), profile.variables(), profile.folder()));
    }

    /** Reads the settings and opens the ledger, or throws a {@link ConfigException} or a {@link StoreException}. */
    public static Host open(Setup setup) {
        Routing routing = setup.routing();
        routing.warnings().forEach(setup.warnings());
        if (routing.settings().surfaceChildProcessNotifications()) {
            setup.warnings()
                    .accept(
                            "delegation.surface_child_process_notifications has no effect: a child's processes send no notices");
        }
        Config config = routing.routesFile().orElseGet(() -> noRoutes(setup));
        Embedded embedded =
                Embedded.open(config, setup.storeUnder(config), setup.home().folder(), setup.clock());
        try {
            return new Host(setup, embedded, config);
        } catch (RuntimeException e) {
            embedded.close();
            throw e;
        }
    }

    /** The settings as the files have them now, or a {@link ConfigException}. */
    public Routing routing() {
        Routing routing = setup.routing();
        routing.routesFile().ifPresent(config -> secrets.learn(config.secrets()));
        secrets.learnFrom(setup.home());
        return routing;
    }

    public KnownSecrets secrets() {
        return secrets;
    }

    public Setup setup() {
        return setup;
    }

    public Engine engine() {
        return engine;
    }

    public Payer payer() {
        return payer;
    }

    public Instant now() {
        return setup.clock().instant();
    }

    /** A name such as {@code deleg_1f0c9a3e}. */
    public String newId(String prefix, int hexDigits) {
        return prefix + HexFormat.of().toHexDigits(engine.services().random().nextLong(), hexDigits);
    }

    /** A profile's terminal policy and skills. */
    public ToolPolicy policy(Profile profile) {
        return policies.get(profile);
    }

    /** Where a top-level agent of this profile works. */
    public Path directory(Profile profile) {
        return policy(profile).directory(setup.directory());
    }

    /** What makes a call undoable. Close it when the call ends. */
    public Checkpoint checkpoint(String id) {
        return new Checkpoint(snapshots, id, setup.warnings());
    }

    public Premises premises() {
        return premises;
    }

    public SnapshotArchive snapshots() {
        return snapshots;
    }

    public Workshop workshop() {
        return workshop;
    }

    @Override
    public void close() {
        embedded.stopTurns();
        workshop.close();
        embedded.close();
    }

    private Premises premises(Config config) {
        Set<String> keyNames = new HashSet<>(config.secrets().sources());
        keyNames.add(Payer.VARIABLE);
        List<Path> offLimits = new ArrayList<>(List.of(setup.home().folder(), setup.routesPath()));
        String store = setup.storeUnder(config);
        if (!store.contains("://")) {
            // Whoever can write to the ledger can lift an allowance.
            Stream.of("", "-wal", "-shm").forEach(suffix -> offLimits.add(Path.of(store + suffix)));
        }
        return new Premises(
                setup.home().environment(),
                offLimits,
                keyNames,
                secrets,
                ScratchSpace.in(setup.home().folder()),
                setup.warnings());
    }

    /** The engine wants a config, and a config a route. Agents bring their own, so this one is never taken. */
    private static Config noRoutes(Setup setup) {
        Map<String, Object> routes = Map.of("none", Map.of("id", "none", "type", "noop"));
        Node file = Node.of(Map.of("schema_version", 1, "targets", Map.of(), "routes", routes));
        Origin origin = new Origin("no routes file", "TOML", setup.directory(), unused -> {});
        return new RoutesFile(setup.routesPath(), Map.of()).load(Table.of((Node.Mapping) file, origin));
    }
}
