package com.example;

import dev.turnout.routing.Outcome;
import dev.turnout.routing.RouteType;
import dev.turnout.routing.Router;
import dev.turnout.routing.Settings;
import dev.turnout.routing.State;
import dev.turnout.routing.Target;

/** Gives the cheap model some turns of each session, and the rest to the strong one. */
public final class PatienceType implements RouteType {
    record Count(int turns, String lastHistory) {
        /** A client's retry has the same fingerprint, and is not a further turn. */
        Count with(String history) {
            return history.equals(lastHistory) ? this : new Count(turns + 1, history);
        }
    }

    private static final State.Key<Count> COUNT = new State.Key<>("patience", 1, Count.class, new Count(0, ""));

    @Override
    public String name() {
        return "patience";
    }

    @Override
    public Router create(Settings settings) {
        Target cheap = settings.get("cheap_target").target();
        Target strong = settings.get("strong_target").target();
        int limit = settings.get("turns").integerOr(10, 1);
        return turn -> {
            int number = turn.state(COUNT).update(count -> count.with(turn.fingerprint())).turns();
            return number <= limit
                    ? Outcome.send(cheap, "turn " + number + " of " + limit)
                    : Outcome.send(strong, "still unfinished after " + limit + " turns");
        };
    }
}
