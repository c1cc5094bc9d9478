package dev.turnout.delegation.internal.advanced;

import dev.turnout.delegation.backend.DelegationBackend;
import dev.turnout.delegation.backend.Placement;
import dev.turnout.delegation.backend.Placement.Field;
import dev.turnout.delegation.internal.settings.Placements;
import dev.turnout.routing.Settings;
import dev.turnout.routing.internal.config.Suggestions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Named placements, of which the model sees only the names and descriptions. */
final class PlacementMenu implements DelegationBackend.Policy {
    private final String parameter;
    private final String guidance;
    private final Map<String, Placement> placements = new LinkedHashMap<>();
    private final List<String> lines = new ArrayList<>();
    private final String fallback;

    /** Reads the list under a key, and {@code default}. The reader gives each entry's placement. */
    PlacementMenu(
            Settings settings, String list, String parameter, String guidance, Function<Settings, Placement> reader) {
        this.parameter = parameter;
        this.guidance = guidance;
        for (Settings.Value item : settings.get(list).listOrEmpty()) {
            Settings entry = item.table();
            String name = entry.get("name").name();
            String description = Placements.text(entry.get("description"));
            if (placements.put(name, reader.apply(entry).with(Field.LABEL, name)) != null) {
                throw entry.error("name", "`" + name + "` is listed twice; rename or remove one");
            }
            lines.add(description.isEmpty() ? name : name + ": " + description.replaceAll("\\s+", " "));
        }
        this.fallback = Placements.text(settings.get("default"));
        if (!fallback.isEmpty() && !placements.containsKey(fallback)) {
            throw settings.error(
                    "default",
                    "`" + fallback + "` is not listed; " + Suggestions.remedy(fallback, placements.keySet()));
        }
    }

    @Override
    public Placement place(DelegationBackend.Task task) {
        return placements.getOrDefault(task.arguments().getOrDefault(parameter, fallback), Placement.PARENT);
    }

    @Override
    public List<DelegationBackend.Parameter> parameters() {
        return placements.isEmpty()
                ? List.of()
                : List.of(new DelegationBackend.Parameter(
                        parameter, String.join("\n", lines), List.copyOf(placements.keySet())));
    }

    @Override
    public String guidance() {
        String otherwise = fallback.isEmpty() ? "runs where you do" : "gets `" + fallback + "`";
        return placements.isEmpty() ? "" : guidance + " A task that names none " + otherwise + ".";
    }
}
