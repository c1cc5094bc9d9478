package dev.turnout.delegation.internal.host;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.turnout.delegation.internal.git.Git;
import dev.turnout.delegation.internal.git.TrustedPrograms;
import dev.turnout.delegation.internal.route.Routing;
import dev.turnout.delegation.internal.sandbox.ScratchSpace;
import dev.turnout.delegation.internal.settings.Home;
import dev.turnout.delegation.internal.settings.KnownSecrets;
import dev.turnout.delegation.internal.settings.Plugins;
import dev.turnout.delegation.internal.settings.Profile;
import dev.turnout.delegation.internal.snapshot.Checkpoint;
import dev.turnout.delegation.internal.snapshot.SnapshotArchive;
import dev.turnout.delegation.internal.tools.ToolEnvironment;
import dev.turnout.delegation.internal.tools.ToolPolicy;
import dev.turnout.delegation.internal.tools.ToolboxFactory;
import dev.turnout.engine.internal.EmbeddedEngine;
import dev.turnout.engine.internal.Engine;
import dev.turnout.engine.internal.allowance.PayingKey;
import dev.turnout.engine.internal.config.RoutesConfig;
import dev.turnout.engine.internal.config.RoutesFile;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.config.ConfigNode;
import dev.turnout.routing.internal.config.ConfigSource;
import dev.turnout.routing.internal.config.ConfigTable;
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
public final class AgentRuntime implements AutoCloseable {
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

        String storeUnder(RoutesConfig config) {
            return config.accounting().location(store, home.environment(), home.folder());
        }

        Routing routing() {
            return Routing.load(home, routesFile().orElse(null));
        }

        /** The routes file as agents read it, or a stand-in where there is none. */
        public RoutesConfig config() {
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
    private final EmbeddedEngine embedded;
    private final Engine engine;
    private final PayingKey payer;
    private final KnownSecrets secrets = new KnownSecrets();
    private final ToolEnvironment toolEnvironment;
    private final ToolboxFactory toolboxes;
    private final SnapshotArchive snapshots;
    private final LoadingCache<Profile, ToolPolicy> policies;

    private AgentRuntime(Setup setup, EmbeddedEngine embedded, RoutesConfig config) {
        Profile launcher = setup.home().launcher();
        this.setup = setup;
        this.embedded = embedded;
        this.engine = embedded.engine();
        this.payer = new PayingKey(launcher.variables(), config, engine.ledger(), setup.clock());
        secrets.learn(config.secrets());
        secrets.learnFrom(setup.home());
        this.toolEnvironment = toolEnvironment(config);
        this.snapshots = new SnapshotArchive(
                setup.home().folder(), setup.home().environment(), toolEnvironment.offLimits(), setup.clock());
        try {
            snapshots.prune();
        } catch (IOException e) {
            setup.warnings().accept("cannot delete old snapshots: " + e.getMessage());
        }
        this.toolboxes = new ToolboxFactory(
                toolEnvironment, launcher.settings(setup.warnings()), launcher.variables(), setup.directory());
        this.policies = Caffeine.newBuilder()
                .weakKeys()
                .maximumSize(256)
                .build(profile ->
                        toolboxes.policy(profile.settings(setup.warnings()), profile.variables(), profile.folder()));
    }

    /** Reads the settings and opens the ledger, or throws a {@link ConfigException} or a {@link StoreException}. */
    public static AgentRuntime open(Setup setup) {
        Routing routing = setup.routing();
        routing.warnings().forEach(setup.warnings());
        if (routing.settings().surfaceChildProcessNotifications()) {
            setup.warnings()
                    .accept(
                            "delegation.surface_child_process_notifications has no effect: a child's processes send no notices");
        }
        RoutesConfig config = routing.routesFile().orElseGet(() -> noRoutes(setup));
        EmbeddedEngine embedded = EmbeddedEngine.open(
                config, setup.storeUnder(config), setup.home().folder(), setup.clock());
        try {
            return new AgentRuntime(setup, embedded, config);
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

    public PayingKey payer() {
        return payer;
    }

    public Instant now() {
        return setup.clock().instant();
    }

    /** A name such as {@code deleg_1f0c9a3e}. */
    public String newId(String prefix, int hexDigits) {
        return prefix + HexFormat.of().toHexDigits(engine.providers().random().nextLong(), hexDigits);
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

    /** Git in a folder, from a program that the folder's own files cannot have replaced. */
    public Git git(Path folder) throws IOException {
        Map<String, String> environment = setup.home().environment();
        return Git.of(TrustedPrograms.outside(folder.toRealPath(), environment), environment)
                .in(folder);
    }

    public ToolEnvironment toolEnvironment() {
        return toolEnvironment;
    }

    public SnapshotArchive snapshots() {
        return snapshots;
    }

    public ToolboxFactory toolboxes() {
        return toolboxes;
    }

    @Override
    public void close() {
        embedded.stopTurns();
        toolboxes.close();
        embedded.close();
    }

    private ToolEnvironment toolEnvironment(RoutesConfig config) {
        Set<String> keyNames = new HashSet<>(config.secrets().sources());
        keyNames.add(PayingKey.VARIABLE);
        List<Path> offLimits = new ArrayList<>(List.of(setup.home().folder(), setup.routesPath()));
        String store = setup.storeUnder(config);
        if (!store.contains("://")) {
            // Whoever can write to the ledger can lift an allowance.
            Stream.of("", "-wal", "-shm").forEach(suffix -> offLimits.add(Path.of(store + suffix)));
        }
        return new ToolEnvironment(
                setup.home().environment(),
                offLimits,
                keyNames,
                secrets,
                ScratchSpace.in(setup.home().folder()),
                setup.warnings());
    }

    /** The engine wants a config, and a config a route. Agents bring their own, so this one is never taken. */
    private static RoutesConfig noRoutes(Setup setup) {
        Map<String, Object> routes = Map.of("none", Map.of("id", "none", "type", "noop"));
        ConfigNode file = ConfigNode.of(Map.of("schema_version", 1, "targets", Map.of(), "routes", routes));
        ConfigSource origin = new ConfigSource("no routes file", "TOML", setup.directory(), unused -> {});
        return new RoutesFile(setup.routesPath(), Map.of()).load(ConfigTable.of((ConfigNode.Mapping) file, origin));
    }
}
