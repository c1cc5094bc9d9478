package dev.turnout.delegation.internal.advanced;

import dev.turnout.delegation.backend.DelegationBackend;
import dev.turnout.delegation.backend.Placement;
import dev.turnout.delegation.backend.Placement.Field;
import dev.turnout.routing.Settings;
import dev.turnout.routing.internal.judge.Prompts;

/** {@code backend: profile_routes}. */
public final class ProfileRoutes implements DelegationBackend {
    public static final String NAME = "profile_routes";

    /** What every editor says before a profile is listed. */
    public static final String WARNING =
            "Listing a profile hands its keys and its terminal to this agent. It is a convenience, not isolation.";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public String displayName() {
        return "Profile routes";
    }

    @Override
    public String summary() {
        return "The agent picks one of your listed profiles for each task.";
    }

    @Override
    public Policy configure(Settings settings) {
        return new PlacementMenu(
                settings,
                "profiles",
                "profile",
                Prompts.load(ProfileRoutes.class, "profiles.md"),
                entry -> Placement.PARENT.with(Field.PROFILE, entry.get("name").name()));
    }
}
