package dev.turnout.routing.internal.strategy.plan;

import dev.turnout.routing.RouteType;
import dev.turnout.routing.Router;
import dev.turnout.routing.Settings;
import dev.turnout.routing.internal.strategy.subagents.Subagents;

/** {@code type = "plan_execute"}. */
public final class PlanType implements RouteType {
    @Override
    public String name() {
        return "plan_execute";
    }

    @Override
    public Router create(Settings settings) {
        return Subagents.around(PlanRouter.read(settings), settings);
    }
}
