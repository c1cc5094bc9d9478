package dev.turnout.routing.internal.strategy.stage;

import dev.turnout.routing.RouteType;
import dev.turnout.routing.Router;
import dev.turnout.routing.Settings;
import dev.turnout.routing.internal.strategy.subagents.Subagents;

/** {@code type = "auto"}: an efficient-first stage router that needs only its two targets. */
public final class AutoType implements RouteType {
    @Override
    public String name() {
        return "auto";
    }

    @Override
    public Router create(Settings settings) {
        return Subagents.around(StageRouters.auto(settings), settings);
    }
}
