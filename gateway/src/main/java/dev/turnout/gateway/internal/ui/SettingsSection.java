package dev.turnout.gateway.internal.ui;

import dev.turnout.delegation.backend.Placement;
import dev.turnout.delegation.backend.Placement.Field;
import dev.turnout.delegation.backend.RefusedException;
import dev.turnout.delegation.internal.editor.DelegationEditor;
import dev.turnout.delegation.internal.editor.KeyMask;
import dev.turnout.delegation.internal.editor.SettingsEdit;
import dev.turnout.delegation.internal.route.Routing;
import dev.turnout.delegation.internal.settings.ConfigFile;
import dev.turnout.gateway.internal.http.ApiException;
import dev.turnout.routing.ConfigException;
import dev.turnout.wire.internal.Json;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A part of the {@code delegation} settings that is shown and saved as one JSON object. */
enum SettingsSection {
    MODEL_MAP("options", "default"),
    PROFILE_ROUTES("profiles", "default"),
    DEFAULT_MODEL("model", "provider", "base_url", "api_key", "route"),
    LADDER("ladder"),
    LIMITS(
            "max_concurrent_children",
            "max_iterations",
            "max_spawn_depth",
            "child_timeout_seconds",
            "oneshot_max_children",
            "max_cost_usd",
            "orchestrator_enabled",
            "worktree_isolation");

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> fields;

    SettingsSection(String... fields) {
        this.fields = List.of(fields);
    }

    static Stream<String> names() {
        return Stream.of(values()).map(SettingsSection::word);
    }

    String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    List<String> fields() {
        return fields;
    }

    /** As it is saved, with its keys masked. */
    ObjectNode read(DelegationEditor editor) {
        ObjectNode section = Json.object();
        if (isTable()) {
            section.putArray(fields.getFirst()).addAll(editor.entries(word()));
            String fallback = editor.table(word()).path("default").asString("");
            return section.put("default", fallback.isEmpty() ? null : fallback);
        }
        for (String field : fields) {
            JsonNode value = editor.file().get(path(field));
            section.set(field, blank(value) ? section.nullNode() : KeyMask.hide(path(field), value));
        }
        return section;
    }

    /** A backend's table is replaced. Elsewhere, a field that is absent stays, and one that is null or blank goes. */
    DelegationEditor write(DelegationEditor editor, JsonNode section) throws ApiException {
        RequestParameters.only(fields, section);
        if (isTable()) {
            if (!section.path(fields.getFirst()).isArray()) {
                throw RequestParameters.invalidBody("`" + fields.getFirst() + "` must be a list, which may be empty");
            }
            return editor.withTable(word(), section);
        }
        SettingsEdit edit = new SettingsEdit(editor.file());
        for (Map.Entry<String, JsonNode> field : section.properties()) {
            List<String> path = path(field.getKey());
            if (!blank(field.getValue())) {
                edit.setShown(path, field.getValue());
            } else if (!blank(editor.file().get(path))) {
                edit.set(path, null);
            }
        }
        ConfigFile file = edit.finish();
        Routing routing = Routing.draft(editor.home(), file);
        if (this == DEFAULT_MODEL) {
            checkModel(routing);
        }
        return new DelegationEditor(editor.home(), file);
    }

    /** What is left out comes from the parent, which is not known before a task runs. */
    private static void checkModel(Routing routing) {
        Placement pinned = routing.settings().global();
        try {
            if (pinned.has(Field.MODEL) && (pinned.has(Field.PROVIDER) || pinned.has(Field.BASE_URL))) {
                routing.check(pinned);
            }
        } catch (RefusedException e) {
            throw new ConfigException("the default model could not run: " + e.getMessage(), e);
        }
    }

    private boolean isTable() {
        return this == MODEL_MAP || this == PROFILE_ROUTES;
    }

    private static boolean blank(JsonNode value) {
        return value.isMissingNode()
                || value.isNull()
                || (value.isString() && value.stringValue().isBlank());
    }

    private static List<String> path(String field) {
        return List.of("delegation", field);
    }
}
