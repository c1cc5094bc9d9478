package dev.turnout.routing.internal.strategy.escalation;

import dev.turnout.routing.Settings;
import dev.turnout.routing.Turn;
import dev.turnout.routing.internal.signals.Signals;
import dev.turnout.routing.internal.signals.ToolSemantics;
import dev.turnout.wire.Reply;
import java.util.List;

/**
 * Which turns are too plainly healthy to be worth a judge.
 *
 * @param inARow 0 when every turn is judged
 */
record JudgeSkipping(int inARow, ToolSemantics tools) {
    private static final int WINDOW = 3;

    static JudgeSkipping read(Settings table) {
        boolean on = table.get("skip_healthy_turns").flagOr(false);
        Settings.Value limit = table.get("max_skipped_turns");
        Settings.Value tools = table.get("tool_semantics");
        for (Settings.Value dependent : List.of(limit, tools)) {
            if (!on && dependent.present()) {
                throw dependent.error("needs skip_healthy_turns = true");
            }
        }
        return new JudgeSkipping(on ? limit.integerOr(3, 1) : 0, ToolSemantics.read(tools));
    }

    boolean skips(EscalationState standing, Turn turn, Reply reply) {
        return standing.skipped() < inARow
                && Signals.of(turn.conversation().messages(), WINDOW, tools).progressingWith(reply.message());
    }
}
