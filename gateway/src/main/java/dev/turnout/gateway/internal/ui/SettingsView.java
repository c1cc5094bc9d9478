package dev.turnout.gateway.internal.ui;

import dev.turnout.delegation.backend.Placement;
import dev.turnout.delegation.internal.advanced.ProfileRoutes;
import dev.turnout.delegation.internal.editor.DelegationEditor;
import dev.turnout.delegation.internal.route.Backends;
import dev.turnout.delegation.internal.route.Effort;
import dev.turnout.delegation.internal.route.Routing;
import dev.turnout.delegation.internal.route.ServiceTier;
import dev.turnout.delegation.internal.settings.DelegationSettings;
import dev.turnout.delegation.internal.settings.Plugin;
import dev.turnout.delegation.internal.settings.Plugins;
import dev.turnout.routing.ConfigException;
import dev.turnout.wire.Tool;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.model.Vendor;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The delegation settings as an editor needs them. {@code routeIds} are those of the routes file. */
record SettingsView(DelegationEditor editor, List<String> routeIds) {
    ObjectNode json() {
        Routing routing = Routing.draft(editor.home(), editor.file());
        ObjectNode view = Json.object()
                .put("configured", routing.backend())
                .put("blocked_reason", routing.blocked().orElse(null))
                .put("profile", editor.home().launcherName())
                .put("file", editor.file().path().toString())
                .put("version", editor.file().version())
                .put("plugin_enabled", new Plugins(editor.home(), editor.file()).enabled(Plugin.BUNDLED))
                .put("profile_warning", ProfileRoutes.WARNING);
        ArrayNode backends = view.putArray("backends");
        for (Backends.Choice choice : routing.backends().choices()) {
            backends.addObject()
                    .put("name", choice.name())
                    .put("label", choice.displayName())
                    .put("description", choice.summary())
                    .put("available", choice.obstacle() == null)
                    .put("reason", choice.obstacle())
                    .put("builtin", choice.builtIn());
        }
        for (SettingsSection section : SettingsSection.values()) {
            view.set(section.word(), section.read(editor));
        }
        ObjectNode defaults = view.putObject("limit_defaults");
        SettingsSection.LIMITS.fields().stream()
                .filter(field -> !DelegationSettings.defaultOf(field).isMissingNode())
                .forEach(field -> defaults.set(field, DelegationSettings.defaultOf(field)));
        ArrayNode profiles = view.putArray("profiles");
        editor.home().profileNames().forEach(name -> profiles.add(profile(name, routing)));
        routing.warnings().forEach(view.putArray("warnings")::add);
        view.set("tool", tool(routing));
        return view.set("choices", choices());
    }

    /** {@code delegate_task}, from the code that offers it to models. */
    static ObjectNode tool(Routing routing) {
        Tool tool = routing.tool();
        return Json.object()
                .put("name", tool.name())
                .put("description", tool.description())
                .set("parameters", Json.MAPPER.readTree(tool.schema()));
    }

    private ObjectNode profile(String name, Routing routing) {
        ObjectNode profile = Json.object().put("name", name);
        try {
            Placement placement = editor.home().profile(name).placement(unused -> {});
            // A draft does not read the routes file.
            if (!placement.has(Placement.Field.ROUTE)) {
                profile.put(
                        "problem",
                        routing.refusal(Placement.PARENT.with(Placement.Field.PROFILE, name))
                                .orElse(null));
            }
            return profile.put(
                            "model",
                            placement
                                    .get(Placement.Field.MODEL)
                                    .or(() -> placement.get(Placement.Field.ROUTE))
                                    .orElse(null))
                    .put("provider", placement.get(Placement.Field.PROVIDER).orElse(null));
        } catch (ConfigException e) {
            return profile.put("error", e.getMessage());
        }
    }

    private JsonNode choices() {
        return Json.MAPPER.valueToTree(Map.of(
                "provider",
                        Stream.concat(Vendor.ALL.stream().map(Vendor::id), Stream.of("custom"))
                                .toList(),
                "reasoning_effort", Stream.of(Effort.values()).map(Effort::word).toList(),
                "service_tier",
                        Stream.of(ServiceTier.values()).map(ServiceTier::word).toList(),
                "route", routeIds));
    }
}
