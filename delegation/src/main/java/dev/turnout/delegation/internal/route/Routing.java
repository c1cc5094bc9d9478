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
import dev.turnout.engine.internal.config.Config;
import dev.turnout.engine.internal.config.Offering;
import dev.turnout.engine.internal.config.RoutesFile;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.Settings;
import dev.turnout.routing.internal.config.Spelling;
import dev.turnout.wire.Tool;
import dev.turnout.wire.internal.Json;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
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
    private final Resolver resolver;
    private final Seat root;
    private final String backend;
    private final @Nullable Mode mode;
    private final @Nullable String blocked;

    /** The field with which a task names a rung; null when there is no ladder. */
    private final @Nullable String ladderParameter;

    private Routing(Home home, Profile launcher, @Nullable Routes routes, @Nullable String chosen) {
        this.home = home;
        this.launcher = launcher;
        this.routes = routes;
        this.settings = DelegationSettings.read(launcher.settings(warnings::add));
        this.backends = new Backends(new Plugins(home, launcher.file()));
        this.backend = chosen == null ? settings.backend() : chosen;
        Placement savedModel = launcher.placement(warnings::add);
        this.resolver = new Resolver(home, routes, shared(), savedModel);
        this.root = new Seat(resolver.completed(savedModel, launcher, true), launcher, false, null);
        warnings.addAll(backends.warnings());
        warnOfInactiveKeys();
        Mode configured = null;
        String reason = null;
        String rungs = null;
        try {
            Mode read = mode(backend, warnings::add);
            rungs = ladderParameter(read);
            configured = read;
        } catch (ConfigException e) {
            reason = "The delegation backend `" + backend + "` cannot run: " + e.getMessage()
                    + ". Or go back to the default backend, with `/delegation default` in a chat or"
                    + " `turnout config set delegation.backend default`.";
        }
        this.mode = configured;
        this.blocked = reason;
        this.ladderParameter = rungs;
    }

    /**
     * Reads the home folder, and the routes file if there is one. A backend that cannot run is no error here: see
     * {@link #blocked}.
     *
     * @throws ConfigException about the first fault in a file
     */
    public static Routing load(Home home, @Nullable RoutesFile routes) {
        return new Routing(home, home.launcher(), routes == null ? null : new Routes(routes), null);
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
    public static void check(Placement placement) throws RefusedException {
        if (!placement.has(Field.ROUTE)) {
            Chain.asked(placement);
        }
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
    public Optional<Config> routesFile() {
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
    public Seat root() {
        return root;
    }

    public Tool tool() {
        return mode == null
                ? ToolDefinition.of(settings, List.of(), "", false)
                : ToolDefinition.of(settings, mode.parameters(), mode.guidance(), ladderParameter != null);
    }

    /** Routes one task, as the model wrote it, or refuses it alone. */
    public ChildRoute route(int index, JsonNode task, Seat parent) throws RefusedException {
        if (mode == null) {
            throw new RefusedException(Objects.requireNonNull(blocked));
        }
        Optional<String> stranger = mode.stranger(task);
        if (stranger.isPresent()) {
            throw new RefusedException(undeclared(stranger.get(), mode));
        }
        return resolver.child(backend, mode.place(index, task), parent);
    }

    /**
     * Routes a checked task, from its own option's rung upwards. One that names no option starts at the default's rung,
     * or else at the lowest. An option that is not on the ladder stands alone: it may have been chosen for its privacy.
     */
    public Ladder ladder(int index, JsonNode task, Seat parent) throws RefusedException {
        String named = ladderParameter == null
                ? ""
                : task.path(ladderParameter).asString("").strip();
        if (ladderParameter == null
                || mode == null
                || (!named.isEmpty() && !settings.ladder().contains(named))) {
            return Ladder.of(List.of(route(index, task, parent)));
        }
        List<ChildRoute> all = new ArrayList<>();
        for (String name : settings.ladder()) {
            all.add(route(index, task.deepCopy().asObject().put(ladderParameter, name), parent));
        }
        int own = settings.ladder()
                .indexOf(
                        named.isEmpty()
                                ? mode.place(index, task).get(Field.LABEL).orElse("")
                                : named);
        return new Ladder(all.subList(Math.max(0, own), all.size()), all.getFirst());
    }

    /** Whether {@code delegation.ladder} is in force. */
    public boolean hasLadder() {
        return ladderParameter != null;
    }

    /** The weak and the strong target of a route of the routes file; with null, of its usual route. */
    public Ladder ladderOfRoute(@Nullable String id) throws RefusedException {
        String name = id != null
                ? id
                : Optional.ofNullable(routes)
                        .flatMap(Routes::obvious)
                        .map(Offering::id)
                        .orElse("auto");
        return Ladder.ofTargets(route(root.on(Placement.PARENT.with(Field.ROUTE, name))));
    }

    /** What a task's saving is estimated against: the ladder's top rung, or without one the dearest option. */
    public Optional<ChildRoute> topRung(Seat parent) {
        if (mode == null || !backends.bundled(backend)) {
            return Optional.empty();
        }
        Stream<JsonNode> choices = ladderParameter != null
                ? Stream.of(Json.object().put(ladderParameter, settings.ladder().getLast()))
                : choices();
        return choices.flatMap(task -> ((Attempt) () -> route(0, task, parent)).ifRouted())
                .max(Comparator.comparing(route -> route.legs().stream()
                        .map(leg -> Ladder.rate(leg.target()))
                        .reduce(BigDecimal.ZERO, BigDecimal::max)));
    }

    private Stream<JsonNode> choices() {
        return mode == null || !backends.bundled(backend)
                ? Stream.empty()
                : mode.parameters().stream()
                        .flatMap(parameter -> parameter.choices().stream()
                                .map(choice -> Json.object().put(parameter.name(), choice)));
    }

    /** Under a backend that offers no choice a ladder is inactive. Under any other, each rung must be a choice. */
    private @Nullable String ladderParameter(Mode current) {
        if (settings.ladder().isEmpty()) {
            return null;
        }
        Settings section = launcher.file().section(warnings::add, "delegation");
        List<DelegationBackend.Parameter> offered = current.parameters().stream()
                .filter(parameter -> !parameter.choices().isEmpty())
                .toList();
        if (offered.isEmpty()) {
            section.warn("ladder", "is inactive under the backend `" + backend + "`, which has no options or profiles");
            return null;
        }
        DelegationBackend.Parameter parameter = offered.stream()
                .filter(each -> each.choices().contains(settings.ladder().getFirst()))
                .findFirst()
                .orElse(offered.getFirst());
        for (String rung : settings.ladder()) {
            if (!parameter.choices().contains(rung)) {
                String problem =
                        "`" + rung + "` is no " + parameter.name() + "; " + Spelling.remedy(rung, parameter.choices());
                if (backend.equals(settings.backend())) {
                    throw section.error("ladder", problem);
                }
                section.warn("ladder", "is inactive under the backend `" + backend + "`: " + problem);
                return null;
            }
        }
        return parameter.name();
    }

    /** The route of an agent that is no task, such as the chat's. */
    public ChildRoute route(Seat seat) throws RefusedException {
        return resolver.route(backend, null, seat, List.of());
    }

    /** This agent's route and those that a bundled backend offers its tasks, without any that cannot run. */
    public List<ChildRoute> everyRoute(Seat seat) {
        Stream<Attempt> tasks =
                Stream.concat(Stream.of(Json.object()), choices()).map(task -> () -> route(0, task, seat));
        return Stream.concat(Stream.<Attempt>of(() -> route(seat)), tasks)
                .flatMap(Attempt::ifRouted)
                .toList();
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
    public Mode mode(String name, Consumer<String> doubts) {
        DelegationBackend found = name.equals(DEFAULT) ? new DefaultBackend(pinned()) : backends.get(name);
        return new Mode(name, found, launcher.file().section(doubts, "delegation", "backends", name));
    }

    private String undeclared(String field, Mode current) {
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
        return "a task cannot set `" + Mode.shown(field) + "`; leave it out"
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

    /** The keys of {@code delegation} that only the default backend uses. */
    private Placement pinned() {
        return settings.global().with(Field.REASONING_EFFORT, null).with(Field.REQUEST_OVERRIDES, null);
    }

    /** The keys of {@code delegation} that hold under every backend, and the address that its headers are for. */
    private Placement shared() {
        Placement global = settings.global();
        Placement shared = Placement.PARENT;
        for (Field field : List.of(Field.REQUEST_OVERRIDES, Field.PROVIDER, Field.BASE_URL)) {
            shared = shared.with(field, global.get(field).orElse(null));
        }
        try {
            if (global.has(Field.REASONING_EFFORT)) {
                shared = shared.with(
                        Field.REASONING_EFFORT,
                        Effort.parse(global.get(Field.REASONING_EFFORT).orElseThrow())
                                .word());
            }
        } catch (RefusedException e) {
            warn(Field.REASONING_EFFORT, "is ignored: " + e.getMessage());
        }
        return global.fallbacks().map(shared::withFallbacks).orElse(shared);
    }

    private void warnOfInactiveKeys() {
        Stream.concat(Inheritance.PINNING.stream(), Stream.of(Field.SERVICE_TIER))
                .filter(key -> !backend.equals(DEFAULT) && settings.global().has(key))
                .forEach(key -> warn(key, "is inactive under the backend `" + backend + "`"));
    }

    private void warn(Field key, String concern) {
        launcher.file().section(warnings::add, "delegation").warn(key.setting(), concern);
    }
}
