package dev.turnout.routing.internal.strategy.subagents;

import dev.turnout.routing.CallException;
import dev.turnout.routing.Decision;
import dev.turnout.routing.Outcome;
import dev.turnout.routing.Router;
import dev.turnout.routing.Settings;
import dev.turnout.routing.Target;
import dev.turnout.routing.Turn;
import dev.turnout.routing.internal.strategy.custom.CustomMode;
import java.util.List;

/** A route's {@code subagents} table. */
public final class Subagents {
    private record Split(Router parent, Router child) implements Router {
        @Override
        public Outcome route(Turn turn) throws CallException {
            return (turn.delegated() ? child : parent).route(turn);
        }
    }

    private Subagents() {}

    /** Whether a route's router has a policy for delegated work. */
    public static boolean in(Router router) {
        return router instanceof Split;
    }

    /** The parent's router for everything but delegated work, when the route has a policy for that. */
    public static Router around(Router parent, Settings route) {
        Settings.Value table = route.get("subagents");
        if (!table.present()) {
            return parent;
        }
        return new Split(parent, policy(table.table()));
    }

    private static Router policy(Settings table) {
        if (table.get("type").oneOf("passthrough", "llm_classifier").equals("llm_classifier")) {
            table.get("mode").oneOf("custom");
            return CustomMode.readForSubagents(table);
        }
        Target target = table.get("target").target();
        Decision decision =
                Decision.of(target, "the route's target for sub-agents").from("subagent");
        return turn -> new Outcome.Send(List.of(target), List.of(), decision);
    }
}
