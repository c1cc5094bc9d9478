package dev.turnout.delegation.internal.editor;

import dev.turnout.delegation.backend.Placement;
import dev.turnout.delegation.backend.Placement.Field;
import dev.turnout.delegation.backend.RefusedException;
import dev.turnout.delegation.internal.advanced.ProfileRoutes;
import dev.turnout.delegation.internal.route.ConfiguredBackend;
import dev.turnout.delegation.internal.route.Routing;
import dev.turnout.delegation.internal.settings.ConfigFile;
import dev.turnout.delegation.internal.settings.Home;
import dev.turnout.delegation.internal.settings.ListPairing;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.config.Suggestions;
import dev.turnout.wire.internal.Json;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Edits the backend and the bundled backends' tables. Each edit gives a new editor or a {@link ConfigException}, and
 * nothing is written before {@code file().save()}.
 */
public record DelegationEditor(Home home, ConfigFile file) {
    public DelegationEditor(Home home) {
        this(home, home.config());
    }

    /** A backend's table, with its keys masked and an id in each entry. */
    public ObjectNode table(String backend) {
        JsonNode shown = KeyMask.hide(path(backend), file.get(path(backend)));
        EntryIds.addTo(shown);
        return shown instanceof ObjectNode table ? table : Json.object();
    }

    /** The entries of {@code model_map} or {@code profile_routes}, as {@link #table} shows them. */
    public List<JsonNode> entries(String backend) {
        return table(backend).path(listOf(backend)).valueStream().toList();
    }

    /** One of them, or a missing node. */
    public JsonNode entry(String backend, String name) {
        return named(table(backend).path(listOf(backend)), name);
    }

    /** Chooses a backend, by any name that a user may type for it. It has to be able to run. */
    public DelegationEditor withBackend(String typed) {
        List<String> key = List.of("delegation", "backend");
        String backend = Routing.draft(home, file).switchedTo(typed).backend();
        return new DelegationEditor(home, file.with(key, Json.object().stringNode(backend)));
    }

    /** Replaces a backend's table. An entry that keeps its id keeps its comments, and its masks keep its keys. */
    public DelegationEditor withTable(String backend, JsonNode table) {
        ConfigFile edited =
                new SettingsEdit(file).setShown(path(backend), table).finish();
        ConfiguredBackend mode = Routing.draft(home, edited).mode(backend, unused -> {});
        JsonNode before = file.get(path(backend)).path(listOf(backend));
        for (JsonNode entry : edited.get(path(backend)).path(listOf(backend))) {
            String name = entry.path("name").asString();
            if (!entry.equals(named(before, name))) {
                if (entry.path("price").hasNonNull("input")
                        != entry.path("price").hasNonNull("output")) {
                    throw new ConfigException(
                            "`" + name + "` has half a price; give both input and output, or neither");
                }
                check(mode, name);
            }
        }
        return new DelegationEditor(home, edited);
    }

    /**
     * Adds an entry, or changes these fields of the one of that name. A blank value removes its field. A {@code key_env}
     * among them replaces the entry's key.
     */
    public DelegationEditor withEntry(String backend, String name, Map<String, String> fields) {
        ObjectNode table = table(backend);
        ArrayNode list = table.withArrayProperty(listOf(backend));
        ObjectNode entry = named(list, name) instanceof ObjectNode listed
                ? listed
                : list.addObject().put(ListPairing.IDENTITY, EntryIds.NEW).put("name", name);
        fields.forEach((field, value) -> entry.put(field, value.strip()));
        if (!fields.getOrDefault("key_env", "").isBlank()) {
            entry.remove("api_key");
            entry.putArray(SettingsEdit.KEY_ENTERED).add("key_env");
        }
        return withTable(backend, table);
    }

    /** Removes an entry, and the default if that was it. */
    public DelegationEditor withoutEntry(String backend, String name) {
        requireEntry(backend, name);
        ObjectNode table = table(backend);
        table.withArrayProperty(listOf(backend))
                .removeIf(entry -> entry.path("name").asString("").equals(name));
        return withTable(backend, table.path("default").asString("").equals(name) ? table.without("default") : table);
    }

    /** Names the entry for tasks that name none; blank for the parent's route. */
    public DelegationEditor withDefault(String backend, String name) {
        ObjectNode table = table(backend);
        return withTable(backend, name.isBlank() ? table.without("default") : table.put("default", name));
    }

    /** Lists exactly these profiles, keeping the descriptions of those that were listed. */
    public DelegationEditor withProfiles(List<String> profiles) {
        DelegationEditor editor = this;
        for (String name : profiles) {
            editor = editor.withEntry(ProfileRoutes.NAME, name, Map.of());
        }
        for (String name : names(ProfileRoutes.NAME)) {
            editor = profiles.contains(name) ? editor : editor.withoutEntry(ProfileRoutes.NAME, name);
        }
        return editor;
    }

    public List<String> names(String backend) {
        return entries(backend).stream()
                .map(entry -> entry.path("name").asString(""))
                .toList();
    }

    public void requireEntry(String backend, String name) {
        if (!names(backend).contains(name)) {
            throw new ConfigException(
                    "`" + name + "` is not listed under " + backend + "; " + Suggestions.remedy(name, names(backend)));
        }
    }

    private void check(ConfiguredBackend mode, String name) {
        try {
            Placement placement =
                    mode.place(0, Json.object().put(mode.parameters().getFirst().name(), name));
            if (placement.has(Field.PROFILE)) {
                home.profile(name);
            } else {
                Routing.draft(home, file).check(placement);
            }
        } catch (RefusedException e) {
            throw new ConfigException("`" + name + "` could not run: " + e.getMessage(), e);
        }
    }

    /** The list's item of this name, or a missing node. */
    private static JsonNode named(JsonNode list, String name) {
        return list.valueStream()
                .filter(item -> item.path("name").asString("").equals(name))
                .findFirst()
                .orElse(Json.MAPPER.missingNode());
    }

    private static String listOf(String backend) {
        return backend.equals(ProfileRoutes.NAME) ? "profiles" : "options";
    }

    private static List<String> path(String backend) {
        return List.of("delegation", "backends", backend);
    }
}
