package dev.turnout.routing.internal.strategy.random;

import dev.turnout.routing.RouteType;
import dev.turnout.routing.Router;
import dev.turnout.routing.Settings;

/** {@code type = "random"}. */
public final class RandomType implements RouteType {
    @Override
    public String name() {
        return "random";
    }

    @Override
    public Router create(Settings settings) {
        return RandomRouter.read(settings);
    }
}
