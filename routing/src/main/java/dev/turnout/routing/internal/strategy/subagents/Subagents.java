package dev.turnout.routing.internal.strategy.subagents;

import dev.turnout.routing.Decision;
import dev.turnout.routing.Outcome;
import dev.turnout.routing.Router;
import dev.turnout.routing.Settings;
import dev.turnout.routing.Target;
import dev.turnout.routing.internal.strategy.custom.CustomMode;
import java.util.List;

/** A route's {@code subagents} table. */
public final class Subagents {
    private Subagents() {}

    /** The parent's router for everything but delegated work, when the route has a policy for that. */
    public static Router around(Router parent, Settings route) {
        Settings.Value table = route.get("subagents");
        if (!table.present()) {
            return parent;
        }
        Router child = policy(table.table());
        return turn -> (turn.delegated() ? child : parent).route(turn);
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
