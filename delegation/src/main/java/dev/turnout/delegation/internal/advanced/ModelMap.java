package dev.turnout.delegation.internal.advanced;

import dev.turnout.delegation.backend.DelegationBackend;
import dev.turnout.delegation.backend.Placement;
import dev.turnout.delegation.backend.Placement.Field;
import dev.turnout.delegation.internal.settings.Placements;
import dev.turnout.routing.Settings;
import dev.turnout.routing.internal.judge.Prompts;

/** {@code backend: model_map}. */
public final class ModelMap implements DelegationBackend {
    public static final String NAME = "model_map";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public String displayName() {
        return "Model routes";
    }

    @Override
    public String summary() {
        return "The agent picks one of your named models for each task.";
    }

    @Override
    public Policy configure(Settings settings) {
        return new PlacementMenu(
                settings, "options", "option", Prompts.load(ModelMap.class, "options.md"), ModelMap::option);
    }

    private static Placement option(Settings entry) {
        Placement option = Placements.read(entry);
        String name = "the option `" + entry.get("name").name() + "` ";
        if (!option.has(Field.ROUTE) && !option.has(Field.MODEL)) {
            throw entry.error("model", name + "needs a model, or a route of the routes file");
        }
        if (!option.has(Field.ROUTE) && !option.has(Field.PROVIDER) && !option.has(Field.BASE_URL)) {
            throw entry.error("provider", name + "needs a provider or a base_url");
        }
        if (Placements.text(entry.get("description")).isEmpty()) {
            entry.warn("description", name + "has none, so the model must choose it by its name alone");
        }
        return option;
    }
}
