package dev.turnout.delegation.internal.route;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.turnout.delegation.backend.Placement;
import dev.turnout.delegation.backend.Placement.Field;
import dev.turnout.delegation.backend.RefusedException;
import dev.turnout.delegation.internal.settings.Home;
import dev.turnout.delegation.internal.settings.Profile;
import dev.turnout.engine.internal.config.RouteConfig;
import dev.turnout.routing.ConfigException;
import dev.turnout.wire.internal.model.Vendor;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** Turns a placement into a route, by way of inheritance, profiles and keys. */
final class PlacementResolver {
    /** A parent's profile counts by identity, which is enough for the tasks of one call to share a route. */
    private record Question(String backend, Placement placement, AgentContext parent) {}

    private final Home home;
    private final @Nullable Routes routes;
    private final Placement shared;
    private final Placement savedModel;
    private final NamedProviders named;
    private final Cache<Question, ChildRoute> answered =
            Caffeine.newBuilder().maximumSize(256).build();

    /**
     * @param shared the keys of {@code delegation} that hold under every backend, and the address written beside them
     * @param savedModel the launcher's section {@code model}, as its file has it
     */
    PlacementResolver(
            Home home, @Nullable Routes routes, Placement shared, Placement savedModel, NamedProviders named) {
        this.named = named;
        this.savedModel = named.expand(savedModel);
        this.home = home;
        this.routes = routes;
        this.shared = named.expand(shared);
    }

    ChildRoute child(String backend, Placement placement, AgentContext parent) throws RefusedException {
        Question question = new Question(backend, placement, parent);
        ChildRoute route = answered.getIfPresent(question);
        if (route == null) {
            String label = placement
                    .get(Field.LABEL)
                    .or(() -> placement.get(Field.PROFILE))
                    .orElse(null);
            try {
                List<String> notes = new ArrayList<>();
                route = route(backend, label, agentContext(named.expand(placement), parent, notes), notes);
            } catch (RefusedException | ConfigException e) {
                throw new RefusedException((label == null ? "" : "`" + label + "` cannot run: ") + e.getMessage());
            } catch (JacksonException e) {
                throw new RefusedException(
                        "the backend `" + backend + "` gave a value that is not JSON; update its plugin");
            }
            answered.put(question, route);
        }
        return route;
    }

    ChildRoute route(String backend, @Nullable String label, AgentContext agentContext, List<String> notes)
            throws RefusedException {
        Placement placement = agentContext.placement();
        if (placement.has(Field.ROUTE)) {
            if (!agentContext.profile().name().equals(home.launcherName())) {
                throw new RefusedException("the routes file's keys are the launcher's, so a profile cannot use a route;"
                        + " give the profile a provider and a model");
            }
            if (routes == null) {
                throw new RefusedException("it names the " + placement + ", but there is no routes file;"
                        + " `turnout init` writes one, and --config names another");
            }
            return routes.route(backend, label, agentContext);
        }
        String file = agentContext.profile().file().path().toString();
        if (!placement.has(Field.MODEL)) {
            throw new RefusedException("no model is set; set model.default and model.provider in " + file);
        }
        if (!placement.has(Field.PROVIDER) && !placement.has(Field.BASE_URL)) {
            throw new RefusedException("no provider is set for " + placement + "; set model.provider in " + file);
        }
        return new FallbackRoute(agentContext, routes, notes).build(backend, label);
    }

    /** An agent's placement, with a provider that it leaves open found from its routes or its keys. */
    Placement completed(Placement written, Profile owner, boolean launcher) {
        Placement agent = NamedProviders.of(owner).expand(written);
        boolean auto = agent.get(Field.PROVIDER).orElse("auto").equalsIgnoreCase("auto");
        Placement open = auto ? agent.with(Field.PROVIDER, null) : agent;
        if (!auto || open.has(Field.BASE_URL) || open.has(Field.ROUTE)) {
            return open;
        }
        if (launcher && routes != null) {
            Optional<RouteConfig> route = open.has(Field.MODEL)
                    ? routes.config().routes().all().stream()
                            .filter(routeConfig ->
                                    open.get(Field.MODEL).orElseThrow().equals(routeConfig.id()))
                            .findFirst()
                    : routes.obvious();
            if (route.isPresent()) {
                return Placement.PARENT.with(Field.ROUTE, route.get().id());
            }
        }
        if (PlacementKeys.hasAny(open)) {
            // A guessed provider could be sent a key that was written for another.
            return open;
        }
        return open.with(
                Field.PROVIDER,
                new Credentials(owner, routes).firstVendor().map(Vendor::id).orElse(null));
    }

    private AgentContext agentContext(Placement placement, AgentContext parent, List<String> notes)
            throws RefusedException {
        if (placement.has(Field.PROFILE)) {
            return profileContext(placement, parent);
        }
        Placement own = writtenByLauncher(placement, parent.profile());
        Optional<KeyOrigin> address = KeyOrigin.of(Inheritance.child(own, Placement.PARENT, parent.placement()));
        if (address.isPresent() && PlacementKeys.hasAny(own) && !address.equals(KeyOrigin.ofKeysIn(own, savedModel))) {
            throw new RefusedException("it has a key of its own, which would go to its parent's address, "
                    + address.get() + "; give it the base_url that the key is for");
        }
        Placement common = parent.borrowed() || address.isEmpty() ? Placement.PARENT : sharedAt(address.get(), notes);
        return new AgentContext(
                Inheritance.child(own, common, parent.placement()), parent.profile(), parent.borrowed(), parent);
    }

    /** What {@code delegation} gives a child at this address. Its headers may be keys, so they do not go elsewhere. */
    private Placement sharedAt(KeyOrigin address, List<String> notes) {
        List<String> secrets = PlacementKeys.inOverrides(shared);
        if (secrets.isEmpty() || KeyOrigin.ofKeysIn(shared, savedModel).equals(Optional.of(address))) {
            return shared;
        }
        notes.add("these of delegation.request_overrides may be keys, so they are not sent to " + address + ": "
                + String.join(", ", secrets) + "; put them under each option that needs them");
        return PlacementKeys.withoutSecretOverrides(shared);
    }

    private Placement writtenByLauncher(Placement placement, Profile user) {
        return user.name().equals(home.launcherName()) ? placement : PlacementKeys.forAnotherProfile(placement);
    }

    private AgentContext profileContext(Placement placement, AgentContext parent) throws RefusedException {
        String name = placement.get(Field.PROFILE).orElseThrow();
        if (parent.borrowed() && !parent.profile().name().equals(name)) {
            throw new RefusedException(
                    "this agent runs as the profile `" + parent.profile().name()
                            + "` and cannot hand work to another; name that profile, or leave the task to the top-level agent");
        }
        Profile profile = home.profile(name);
        Placement own = completed(profile.placement(unused -> {}), profile, name.equals(home.launcherName()));
        return new AgentContext(
                Inheritance.profile(own, writtenByLauncher(shared, profile), parent.placement()), profile, true, null);
    }
}
