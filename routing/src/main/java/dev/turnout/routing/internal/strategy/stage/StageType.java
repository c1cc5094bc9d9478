package dev.turnout.routing.internal.strategy.stage;

import dev.turnout.routing.RouteType;
import dev.turnout.routing.Router;
import dev.turnout.routing.Settings;
import dev.turnout.routing.internal.strategy.subagents.Subagents;

/** {@code type = "stage_router"}. */
public final class StageType implements RouteType {
    @Override
    public String name() {
        return "stage_router";
    }

    @Override
    public Router create(Settings settings) {
        return Subagents.around(StageRouters.explicit(settings), settings);
    }
}
