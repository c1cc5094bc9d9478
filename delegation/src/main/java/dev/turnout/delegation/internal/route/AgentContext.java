package dev.turnout.delegation.internal.route;

import dev.turnout.delegation.backend.Placement;
import dev.turnout.delegation.internal.settings.Profile;
import org.jspecify.annotations.Nullable;

/**
 * What an agent runs on, with everything that it inherited filled in.
 *
 * @param borrowed whether a task named the profile, for this agent or for one above it
 * @param parent the agent above it, whose key it may use at the same address; null at the top of a profile
 */
public record AgentContext(
        Placement placement,
        Profile profile,
        boolean borrowed,
        @Nullable AgentContext parent) {
    /** The same agent on another model: a name alone keeps the provider. */
    public AgentContext on(Placement model) {
        return new AgentContext(Inheritance.child(model, Placement.PARENT, placement), profile, borrowed, this);
    }
}
