package dev.turnout.routing.internal.strategy.composite;

import dev.turnout.routing.RouteType;
import dev.turnout.routing.Router;
import dev.turnout.routing.Settings;
import dev.turnout.routing.internal.strategy.subagents.Subagents;

/** {@code type = "composite"}. */
public final class CompositeType implements RouteType {
    @Override
    public String name() {
        return "composite";
    }

    @Override
    public Router create(Settings settings) {
        return Subagents.around(CompositeRouter.read(settings), settings);
    }
}
