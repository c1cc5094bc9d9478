package dev.turnout.cli.internal.chat;

import dev.turnout.delegation.backend.Placement;
import dev.turnout.delegation.backend.Placement.Field;
import dev.turnout.delegation.backend.RefusedException;
import dev.turnout.delegation.internal.editor.DelegationEditor;
import dev.turnout.delegation.internal.editor.KeyMask;
import dev.turnout.delegation.internal.editor.SettingsEdit;
import dev.turnout.delegation.internal.host.AgentRuntime;
import dev.turnout.delegation.internal.route.AgentContext;
import dev.turnout.delegation.internal.route.ChildRoute;
import dev.turnout.delegation.internal.route.Routing;
import dev.turnout.delegation.internal.settings.ConfigFile;
import dev.turnout.routing.ConfigException;
import dev.turnout.wire.internal.Json;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The saved settings, and over them the backend and the model that the user has switched to. */
final class ChatSettings {
    private final AgentRuntime host;
    private volatile @Nullable String backend;
    private volatile @Nullable Placement model;

    ChatSettings(AgentRuntime host) {
        this.host = host;
    }

    /** Reads the files anew. */
    Routing routing() {
        Routing saved = host.routing();
        String chosen = backend;
        return chosen == null ? saved : saved.under(chosen);
    }

    AgentContext agentContext(Routing routing) {
        Placement chosen = model;
        return chosen == null ? routing.root() : agentContext(routing, chosen);
    }

    /** Where the chat's own turns go, or a {@link ConfigException} that says why they cannot. */
    ChildRoute route(Routing routing) {
        return route(routing, agentContext(routing));
    }

    Routing switchBackend(String typed, boolean save) {
        Routing next = host.routing().switchedTo(typed);
        if (save) {
            new DelegationEditor(next.home()).withBackend(next.backend()).file().save();
        }
        backend = save ? null : next.backend();
        return routing();
    }

    void forgetBackend() {
        backend = null;
    }

    /** Switches to a route of the routes file by its id, or else to a model. Without a provider it keeps the present one. */
    ChildRoute switchModel(String name, @Nullable String provider, boolean save) {
        Routing routing = routing();
        boolean isRoute = provider == null
                && routing.routesFile().stream()
                        .flatMap(file -> file.routes().all().stream())
                        .anyMatch(route -> route.id().equals(name));
        String earlier = Objects.requireNonNullElse(model, Placement.PARENT)
                .get(Field.PROVIDER)
                .orElse(null);
        Placement next = isRoute
                ? Placement.PARENT.with(Field.ROUTE, name)
                : Placement.PARENT.with(Field.MODEL, name).with(Field.PROVIDER, provider == null ? earlier : provider);
        AgentContext agentContext = agentContext(routing, next);
        if (!isRoute
                && !agentContext.placement().has(Field.PROVIDER)
                && !agentContext.placement().has(Field.BASE_URL)) {
            throw new ConfigException("`" + name + "` is no route of the routes file. For a model, add --provider ID.");
        }
        ChildRoute route = route(routing, agentContext);
        if (save) {
            saved(routing, next, agentContext.placement()).save();
        }
        model = save ? null : next;
        return route;
    }

    private ChildRoute route(Routing routing, AgentContext agentContext) {
        try {
            ChildRoute route = routing.route(agentContext);
            String objection = host.payer().objection(route.routeConfig()).orElse(null);
            if (objection != null) {
                throw new RefusedException(objection);
            }
            return route;
        } catch (RefusedException e) {
            throw new ConfigException("The chat's model cannot run: " + e.getMessage(), e);
        }
    }

    /** The agent's chain is its own whatever its model, unlike that of a child that is pinned. */
    private static AgentContext agentContext(Routing routing, Placement chosen) {
        return routing.root()
                .on(routing.expand(chosen)
                        .withFallbacks(routing.root().placement().fallbacks().orElse(List.of())));
    }

    private static ConfigFile saved(Routing routing, Placement chosen, Placement whole) {
        ConfigFile file = routing.home().config();
        List<String> key = List.of("model");
        ObjectNode section = file.get(key) instanceof ObjectNode table ? table : Json.object();
        if (chosen.has(Field.ROUTE)) {
            return file.with(key, section.put("route", chosen.get(Field.ROUTE).orElseThrow()));
        }
        section.remove(List.of("route", "model", "price"));
        section.put("default", chosen.get(Field.MODEL).orElseThrow());
        whole.get(Field.PROVIDER).ifPresent(provider -> section.put("provider", provider));
        // Another provider must not be sent the old one's key.
        List.of(Field.BASE_URL, Field.API_KEY, Field.KEY_ENV, Field.API_MODE).stream()
                .filter(field -> !whole.has(field))
                .forEach(field -> section.remove(field.setting()));
        return new SettingsEdit(file).setShown(key, KeyMask.hide(key, section)).finish();
    }
}
