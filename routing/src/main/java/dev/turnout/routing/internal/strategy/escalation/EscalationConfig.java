package dev.turnout.routing.internal.strategy.escalation;

import dev.turnout.routing.Settings;
import dev.turnout.routing.Target;
import dev.turnout.routing.internal.strategy.stepdown.StepDown;
import org.jspecify.annotations.Nullable;

/** The keys of an escalation route. */
record EscalationConfig(
        Target weak,
        Target strong,
        ProgressJudge judge,
        int confirmations,
        JudgeSkipping skipping,
        @Nullable Deescalation deescalation) {

    /** When a session that was moved to the strong model goes back. */
    record Deescalation(
            int strongMinCalls, int confirmations, int strongMaxCalls, int weakCooldownCalls, StepDown stepDown) {
        static Deescalation read(Settings table, Target strong, Target weak) {
            int min = table.get("strong_min_calls").integer(1);
            return new Deescalation(
                    min,
                    table.get("confirmations").integer(1),
                    table.get("strong_max_calls").integerOr(Integer.MAX_VALUE, min),
                    table.get("weak_cooldown_calls").integerOr(0, 0),
                    StepDown.read(table.get(StepDown.KEY), strong, weak));
        }
    }

    static EscalationConfig read(Settings route) {
        Target weak = route.get("weak_target").target();
        Target strong = route.get("strong_target").target();
        Settings table = route.get("escalation").table();
        Settings.Value down = table.get("deescalation");
        return new EscalationConfig(
                weak,
                strong,
                ProgressJudge.read(route, table, down.present()),
                table.get("confirmations").integerOr(2, 1),
                JudgeSkipping.read(table),
                down.present() ? Deescalation.read(down.table(), strong, weak) : null);
    }
}
