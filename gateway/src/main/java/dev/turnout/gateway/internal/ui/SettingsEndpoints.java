package dev.turnout.gateway.internal.ui;

import dev.turnout.delegation.internal.editor.DelegationEditor;
import dev.turnout.delegation.internal.route.Routing;
import dev.turnout.delegation.internal.settings.ConfigFile;
import dev.turnout.delegation.internal.settings.Home;
import dev.turnout.delegation.internal.settings.Plugin;
import dev.turnout.delegation.internal.settings.Plugins;
import dev.turnout.engine.internal.Engine;
import dev.turnout.gateway.internal.http.ApiException;
import dev.turnout.gateway.internal.http.Endpoints;
import dev.turnout.routing.ConfigException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The routes under {@code /api/delegation}. Each takes the parameter {@code profile}. One that saves answers as
 * {@link #show} then would, and refuses when {@code If-Match} names a version that the file no longer has.
 */
record SettingsEndpoints(Engine engine, Home home) {
    JsonNode show(RequestParameters query) throws ApiException {
        return view(editor(query));
    }

    /** The tool as the model would see it after these edits, none of which is saved. */
    JsonNode preview(RequestParameters query) throws ApiException {
        JsonNode edits = query.body(
                Stream.concat(Stream.of("backend"), SettingsSection.names()).toList());
        DelegationEditor editor = editor(query);
        for (SettingsSection section : SettingsSection.values()) {
            if (edits.has(section.word())) {
                editor = section.write(editor, edits.path(section.word()));
            }
        }
        if (edits.has("backend")) {
            editor = editor.withBackend(RequestParameters.text(edits, "backend"));
        }
        return SettingsView.tool(Routing.draft(editor.home(), editor.file()));
    }

    JsonNode saveBackend(RequestParameters query) throws ApiException {
        String backend = RequestParameters.text(query.body(List.of("backend")), "backend");
        return saved(unchanged(query).withBackend(backend));
    }

    /** Saves the section that the path ends in. */
    JsonNode save(RequestParameters query) throws ApiException {
        SettingsSection section =
                SettingsSection.valueOf(Endpoints.id(query.exchange()).toUpperCase(Locale.ROOT));
        JsonNode body = query.body(section.fields());
        DelegationEditor before = unchanged(query);
        DelegationEditor edited = section.write(before, body);
        Routing routing = Routing.draft(edited.home(), edited.file());
        if (routing.blocked().isPresent()
                && Routing.draft(before.home(), before.file()).blocked().isEmpty()) {
            throw new ConfigException("nothing was saved, since no task could run: "
                    + routing.blocked().get());
        }
        if (section.word().equals(routing.backend())
                && edited.names(section.word()).isEmpty()) {
            throw new ConfigException(
                    "this is the mode in use, and it needs an entry; keep one, or save another mode first");
        }
        return saved(edited);
    }

    /** Turns on the plugin that holds the two bundled modes. */
    JsonNode enablePlugin(RequestParameters query) throws ApiException {
        DelegationEditor editor = unchanged(query);
        ConfigFile enabled = new Plugins(editor.home(), editor.file()).switched(Plugin.BUNDLED.name(), true);
        return saved(new DelegationEditor(editor.home(), enabled));
    }

    private DelegationEditor editor(RequestParameters query) throws ApiException {
        String profile = Objects.requireNonNullElse(query.optional("profile"), home.launcherName());
        return new DelegationEditor(new Home(home.folder(), home.environment(), profile));
    }

    private DelegationEditor unchanged(RequestParameters query) throws ApiException {
        DelegationEditor editor = editor(query);
        String expected = query.exchange().headers().get("if-match");
        if (expected != null && !expected.replace("\"", "").equals(editor.file().version())) {
            throw ApiException.invalid(
                    412,
                    "config_changed",
                    editor.file().path() + " changed since it was read, so nothing was saved; read it again");
        }
        return editor;
    }

    /** The view comes first, so that a file which could not be read back is never written. */
    private JsonNode saved(DelegationEditor edited) {
        return view(edited).put("version", edited.file().save().version());
    }

    private ObjectNode view(DelegationEditor editor) {
        return new SettingsView(editor, engine.config().accounting().routeIds()).json();
    }
}
