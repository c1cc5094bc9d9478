package dev.turnout.routing.internal.strategy.passthrough;

import dev.turnout.routing.Outcome;
import dev.turnout.routing.RouteType;
import dev.turnout.routing.Router;
import dev.turnout.routing.Settings;
import dev.turnout.routing.internal.strategy.subagents.Subagents;

/** {@code type = "passthrough"}. */
public final class PassthroughType implements RouteType {
    @Override
    public String name() {
        return "passthrough";
    }

    @Override
    public Router create(Settings settings) {
        Outcome outcome = Outcome.send(settings.get("target").target(), "the route's only target");
        return Subagents.around(turn -> outcome, settings);
    }
}
