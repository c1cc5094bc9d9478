package dev.turnout.routing.internal.strategy.noop;

import dev.turnout.routing.Decision;
import dev.turnout.routing.Outcome;
import dev.turnout.routing.RouteType;
import dev.turnout.routing.Router;
import dev.turnout.routing.Settings;
import dev.turnout.wire.Reply;

/** {@code type = "noop"}. */
public final class NoopType implements RouteType {
    @Override
    public String name() {
        return "noop";
    }

    @Override
    public Router create(Settings settings) {
        Decision decision = new Decision(settings.get("id").name(), "the route calls no model", null, null);
        return turn -> new Outcome.Say(Reply.of("OK"), decision);
    }
}
