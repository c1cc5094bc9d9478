package dev.turnout.routing.internal.strategy.advisor;

import dev.turnout.routing.RouteType;
import dev.turnout.routing.Router;
import dev.turnout.routing.Settings;
import dev.turnout.routing.internal.strategy.subagents.Subagents;

/** {@code type = "advisor"}. */
public final class AdvisorType implements RouteType {
    @Override
    public String name() {
        return "advisor";
    }

    @Override
    public Router create(Settings settings) {
        return Subagents.around(new AdvisorRouter(AdvisorConfig.read(settings)), settings);
    }
}
