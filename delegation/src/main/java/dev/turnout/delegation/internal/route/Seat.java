package dev.turnout.delegation.internal.route;

import dev.turnout.delegation.backend.Placement;
import dev.turnout.delegation.internal.settings.Profile;

/**
 * What an agent runs on, with everything that it inherited filled in.
 *
 * @param borrowed whether a task named the profile, for this agent or for one above it
 */
public record Seat(Placement placement, Profile profile, boolean borrowed) {
    /** The same agent on another model: a name alone keeps the provider. */
    public Seat on(Placement model) {
        return new Seat(Inheritance.child(model, Placement.PARENT, placement), profile, borrowed);
    }
}
