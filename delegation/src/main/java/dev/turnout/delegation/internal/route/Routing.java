package dev.turnout.delegation.internal.route;

import dev.turnout.delegation.backend.DelegationBackend;
import dev.turnout.delegation.backend.Placement;
import dev.turnout.delegation.backend.Placement.Field;
import dev.turnout.delegation.backend.RefusedException;
import dev.turnout.delegation.internal.settings.ConfigFile;
import dev.turnout.delegation.internal.settings.DelegationSettings;
import dev.turnout.delegation.internal.settings.Home;
import dev.turnout.delegation.internal.settings.Plugins;
import dev.turnout.delegation.internal.settings.Profile;
import dev.turnout.engine.internal.config.RoutesConfig;
import dev.turnout.engine.internal.config.RoutesFile;
import dev.turnout.routing.ConfigException;
import dev.turnout.wire.Tool;
import dev.turnout.wire.internal.Json;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The settings as they were at one moment, and the routes that they give. Safe to share between threads. */
public final class Routing {
    private static final String DEFAULT = DelegationSettings.DEFAULT_BACKEND;

    private final Home home;
    private final Profile launcher;
    private final @Nullable Routes routes;
    private final Set<String> warnings = new LinkedHashSet<>();
    private final DelegationSettings settings;
    private final Backends backends;
    private final PlacementResolver resolver;
    private final AgentContext root;
    private final String backend;
    private final @Nullable ConfiguredBackend mode;
    private final @Nullable String blocked;

    private final Ladders ladders;
    private final GlobalPlacement global;

    private Routing(Home home, Profile launcher, @Nullable Routes routes, @Nullable String chosen) {
        this.home = home;
        this.launcher = launcher;
        this.routes = routes;
        this.settings = DelegationSettings.read(launcher.settings(warnings::add));
        this.backends = new Backends(new Plugins(home, launcher.file()));
        this.backend = chosen == null ? settings.backend() : chosen;
        this.global = new GlobalPlacement(settings.global(), launcher.file().section(warnings::add, "delegation"));
        Placement savedModel = launcher.placement(warnings::add);
        this.resolver = new PlacementResolver(home, routes, global.shared(), savedModel, NamedProviders.of(launcher));
        this.root = new AgentContext(resolver.completed(savedModel, launcher, true), launcher, false, null);
        warnings.addAll(backends.warnings());
        global.warnOfInactiveKeys(backend);
        ConfiguredBackend configured = null;
        String reason = null;
        String rungs = null;
        try {
            ConfiguredBackend read = mode(backend, warnings::add);
            rungs = Ladders.parameter(settings, backend, read, global.section());
            configured = read;
        } catch (ConfigException e) {
            reason = "The delegation backend `" + backend + "` cannot run: " + e.getMessage()
                    + ". Or go back to the default backend, with `/delegation default` in a chat or"
                    + " `turnout config set delegation.backend default`.";
        }
        this.mode = configured;
        this.blocked = reason;
        this.ladders = new Ladders(this, rungs);
    }

    /**
     * Reads the home folder, and the routes file if there is one. A backend that cannot run is no error here: see
     * {@link #blocked}.
     *
     * @throws ConfigException about the first fault in a file
     */
    public static Routing load(Home home, @Nullable RoutesFile routes) {
        return new Routing(home, home.launcher(), routes == null ? null : new Routes(routes.load()), null);
    }

    /** The same files under another backend. */
    public Routing under(String otherBackend) {
        return new Routing(home, launcher, routes, otherBackend);
    }

    /** The same for a backend that a user picks, by its name, short name or number. It has to be of use. */
    public Routing switchedTo(String typed) {
        Routing next = under(backends.meant(typed));
        if (next.mode == null) {
            throw new ConfigException(Objects.requireNonNull(next.blocked));
        }
        if (backends.bundled(next.backend) && next.mode.parameters().isEmpty()) {
            throw new ConfigException(
                    "`" + next.backend + "` has no entries yet; add one with `turnout delegation config`");
        }
        return next;
    }

    /** What an edit of {@code config.yaml} would give, leaving the routes file aside. */
    public static Routing draft(Home home, ConfigFile file) {
        return new Routing(home, home.launcherWith(file), null, null);
    }

    /** Refuses a provider, address, effort or tier that could never run, whatever keys there are. */
    public void check(Placement placement) throws RefusedException {
        if (!placement.has(Field.ROUTE)) {
            FallbackRoute.asked(expand(placement));
        }
    }

    /** A placement with the details of any provider that it names and that the file describes. */
    public Placement expand(Placement placement) {
        return NamedProviders.of(launcher).expand(placement);
    }

    /** Why each of the backend's choices that cannot run is refused. */
    public List<String> refusals() {
        List<String> reasons = new ArrayList<>();
        List<JsonNode> tasks = choices().toList();
        for (JsonNode task : tasks.isEmpty() ? List.<JsonNode>of(Json.object()) : tasks) {
            try {
                route(0, task, root);
            } catch (RefusedException e) {
                reasons.add(String.valueOf(e.getMessage()));
            }
        }
        return reasons.stream().distinct().toList();
    }

    public Home home() {
        return home;
    }

    /** Its {@code backend} is the saved one; {@link #backend} is the one in force. */
    public DelegationSettings settings() {
        return settings;
    }

    public String backend() {
        return backend;
    }

    public Backends backends() {
        return backends;
    }

    /** The routes file, read. */
    public Optional<RoutesConfig> routesFile() {
        return Optional.ofNullable(routes).map(Routes::config);
    }

    public List<String> warnings() {
        return List.copyOf(warnings);
    }

    /** Why the backend cannot run, with the remedies. While there is a reason, a call fails whole and starts no child. */
    public Optional<String> blocked() {
        return Optional.ofNullable(blocked);
    }

    /** The launcher's own seat, which is the parent of a top-level call. It need not have a model. */
    public AgentContext root() {
        return root;
    }

    public Tool tool() {
        return mode == null
                ? ToolDefinition.of(settings, List.of(), "", false)
                : ToolDefinition.of(settings, mode.parameters(), mode.guidance(), ladders.configured());
    }

    /** Routes one task, as the model wrote it, or refuses it alone. */
    public ChildRoute route(int index, JsonNode task, AgentContext parent) throws RefusedException {
        return resolver.child(backend, place(index, task), parent);
    }

    Placement place(int index, JsonNode task) throws RefusedException {
        if (mode == null) {
            throw new RefusedException(Objects.requireNonNull(blocked));
        }
        Optional<String> stranger = mode.stranger(task);
        if (stranger.isPresent()) {
            throw new RefusedException(undeclared(stranger.get(), mode));
        }
        return mode.place(index, task);
    }

    public Ladders ladders() {
        return ladders;
    }

    /** A task for each option of a bundled backend. */
    Stream<JsonNode> choices() {
        return mode == null || !backends.bundled(backend)
                ? Stream.empty()
                : mode.parameters().stream()
                        .flatMap(parameter -> parameter.choices().stream()
                                .map(choice -> Json.object().put(parameter.name(), choice)));
    }

    /** The route of an agent that is no task, such as the chat's. */
    public ChildRoute route(AgentContext agentContext) throws RefusedException {
        return resolver.route(backend, null, agentContext, List.of());
    }

    /** This agent's route and those that a bundled backend offers its tasks, without any that cannot run. */
    public List<ChildRoute> everyRoute(AgentContext agentContext) {
        return Stream.concat(
                        ((Attempt) () -> route(agentContext)).ifRouted(),
                        Stream.concat(Stream.of(Json.object()), choices())
                                .flatMap(task -> tryRoute(task, agentContext)))
                .toList();
    }

    Stream<ChildRoute> tryRoute(JsonNode task, AgentContext parent) {
        return ((Attempt) () -> route(0, task, parent)).ifRouted();
    }

    private interface Attempt {
        ChildRoute route() throws RefusedException;

        default Stream<ChildRoute> ifRouted() {
            try {
                return Stream.of(route());
            } catch (RefusedException e) {
                return Stream.empty();
            }
        }
    }

    /** Any backend with its settings read, or a {@link ConfigException} that says why it cannot run. */
    public ConfiguredBackend mode(String name, Consumer<String> doubts) {
        DelegationBackend found = name.equals(DEFAULT) ? new DefaultBackend(global.pinned()) : backends.get(name);
        return new ConfiguredBackend(name, found, launcher.file().section(doubts, "delegation", "backends", name));
    }

    private String undeclared(String field, ConfiguredBackend current) {
        Optional<String> owner = Stream.concat(
                        Stream.of(settings.backend()),
                        backends.choices().stream().map(Backends.Choice::name))
                .filter(other -> declares(other, field))
                .findFirst();
        if (owner.isPresent()) {
            return "`%s` belongs to the delegation backend `%s`, but `%s` is in force. Leave it out; or in a chat, run"
                            .formatted(field, owner.get(), backend)
                    + " `/delegation %s --global` then `/new` to update this tool, or `/delegation %s` to go back"
                            .formatted(backend, owner.get());
        }
        return "a task cannot set `" + ConfiguredBackend.shown(field) + "`; leave it out"
                + current.parameters().stream()
                        .map(parameter -> ", or choose with `" + parameter.name() + "`")
                        .collect(Collectors.joining());
    }

    private boolean declares(String other, String field) {
        try {
            return mode(other, unused -> {}).declares(field);
        } catch (ConfigException cannotRun) {
            return false;
        }
    }

    /** Why a top-level task in this place would be refused by this process, if it would. */
    public Optional<String> refusal(Placement placement) {
        try {
            resolver.child(backend, placement, root);
            return Optional.empty();
        } catch (RefusedException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }
}
