package dev.turnout.delegation.internal.route;

import dev.turnout.delegation.backend.DelegationBackend;
import dev.turnout.delegation.backend.Placement;
import dev.turnout.delegation.internal.settings.DelegationSettings;
import dev.turnout.routing.Settings;

/** {@code backend: default}: every task runs in one place. */
record DefaultBackend(Placement everyTask) implements DelegationBackend {
    @Override
    public String name() {
        return DelegationSettings.DEFAULT_BACKEND;
    }

    @Override
    public String displayName() {
        return "Default";
    }

    @Override
    public String summary() {
        return "Every task runs on delegation.model, or else on the agent's own model.";
    }

    @Override
    public Policy configure(Settings settings) {
        return task -> everyTask;
    }
}
