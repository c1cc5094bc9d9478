package dev.turnout.cli.internal.settings;

import dev.turnout.cli.internal.common.TerminalText;
import dev.turnout.delegation.internal.advanced.ModelMap;
import dev.turnout.delegation.internal.advanced.ProfileRoutes;
import dev.turnout.delegation.internal.editor.DelegationEditor;
import dev.turnout.delegation.internal.route.Backends;
import dev.turnout.delegation.internal.route.ConfiguredBackend;
import dev.turnout.delegation.internal.route.Routing;
import dev.turnout.delegation.internal.settings.DelegationSettings;
import dev.turnout.routing.ConfigException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The delegation setup as lines for a terminal. */
public final class SettingsSummary {
    private SettingsSummary() {}

    public static List<String> lines(Routing routing) {
        List<String> lines = new ArrayList<>();
        String saved = routing.settings().backend();
        lines.add("Backend: " + routing.backend()
                + (saved.equals(routing.backend()) ? " (saved)" : " (this chat; saved: " + saved + ")"));
        List<Backends.Choice> choices = routing.backends().choices();
        for (int i = 0; i < choices.size(); i++) {
            Backends.Choice choice = choices.get(i);
            String marker = choice.name().equals(routing.backend()) ? "*" : " ";
            lines.add("%s %d. %-15s %s".formatted(marker, i + 1, choice.name(), choice.summary()));
            routes(routing, choice.name()).forEach(line -> lines.add("       " + line));
        }
        routing.blocked().ifPresent(lines::add);
        routing.warnings().forEach(warning -> lines.add("warning: " + warning));
        return lines.stream().map(TerminalText::inert).toList();
    }

    private static List<String> routes(Routing routing, String backend) {
        ConfiguredBackend mode;
        try {
            mode = routing.mode(backend, unused -> {});
        } catch (ConfigException e) {
            return List.of("cannot run: " + e.getMessage());
        }
        DelegationEditor editor =
                new DelegationEditor(routing.home(), routing.root().profile().file());
        List<String> entries = editor.entries(backend).stream()
                .map(entry -> entry(editor, backend, entry))
                .toList();
        return switch (backend) {
            case DelegationSettings.DEFAULT_BACKEND ->
                List.of(routing.settings().global().toString());
            case ModelMap.NAME, ProfileRoutes.NAME -> entries.isEmpty() ? List.of("no entries") : entries;
            default ->
                mode.parameters().stream()
                        .map(parameter -> parameter.name() + ": " + String.join(", ", parameter.choices()))
                        .toList();
        };
    }

    private static String entry(DelegationEditor editor, String backend, JsonNode entry) {
        String name = entry.path("name").asString("");
        boolean isDefault = editor.table(backend).path("default").asString("").equals(name);
        String where = backend.equals(ProfileRoutes.NAME)
                ? ProfileCommand.model(editor.home(), name)
                : Stream.of("route", "model", "provider", "reasoning_effort", "service_tier")
                        .filter(key -> !entry.path(key).asString("").isEmpty())
                        .map(key -> key + " " + entry.path(key).asString(""))
                        .collect(Collectors.joining(", "));
        String description = entry.path("description").asString("");
        return name + (isDefault ? " (default)" : "") + ": " + where
                + (description.isEmpty() ? "" : " - " + description);
    }
}
