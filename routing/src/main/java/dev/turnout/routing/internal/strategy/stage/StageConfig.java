package dev.turnout.routing.internal.strategy.stage;

import dev.turnout.routing.Settings;
import dev.turnout.routing.Target;
import dev.turnout.routing.internal.judge.CapabilityJudge;
import dev.turnout.routing.internal.judge.Classifier;
import dev.turnout.routing.internal.judge.Tier;
import dev.turnout.routing.internal.judge.Trigger;
import dev.turnout.routing.internal.signals.ToolSemantics;
import dev.turnout.routing.internal.strategy.stepdown.StepDown;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The keys of a stage router.
 *
 * @param picker the tier when nothing decides
 * @param holdsOnChange whether every change of tier arms the new tier's hold, which passing tests then do not end
 */
record StageConfig(
        Side capable,
        Side efficient,
        Tier picker,
        double threshold,
        int window,
        boolean holdsOnChange,
        boolean noteWhileHeld,
        boolean compactionOverride,
        long capableAboveTokens,
        ToolSemantics tools,
        StepDown stepDown,
        @Nullable Tiebreak tiebreak) {

    /** One tier's target, the turns for which it is held, and what it is told. */
    record Side(
            Target target,
            int holdTurns,
            @Nullable String prompt,
            @Nullable String note) {}

    /** The judge for turns that the signals leave open. */
    record Tiebreak(Classifier classifier, boolean failOpen) {
        static Tiebreak read(Settings table) {
            if (Trigger.read(table) != Trigger.EVERY_REQUEST) {
                table.warn("classify_trigger", "has no effect: a stage router asks on every turn that is left open");
            }
            return new Tiebreak(
                    CapabilityJudge.read(table, "target"),
                    table.get("fail_open").flagOr(true));
        }
    }

    /** What the route type settles before the shared keys are read. */
    record Stance(
            Tier picker,
            double threshold,
            boolean profiled,
            @Nullable Tiebreak tiebreak) {}

    static StageConfig read(LayeredSettings keys, Stance stance) {
        Optional<Settings> notes = keys.get("handoff_notes").optional().map(Settings.Value::table);
        Side capable = side(keys, Tier.CAPABLE, 2, notes.map(table -> table.get("escalation_note")));
        Side efficient = side(
                keys,
                Tier.EFFICIENT,
                stance.profiled() && stance.picker() == Tier.CAPABLE ? TierHold.PERMANENT : 0,
                notes.flatMap(table -> table.get("deescalation_note").optional()));
        Settings.Value above = keys.get("capable_above_tokens");
        return new StageConfig(
                capable,
                efficient,
                stance.picker(),
                stance.threshold(),
                keys.get("recent_turn_window").integerOr(3, 0),
                stance.profiled() || efficient.holdTurns() != 0 || capable.holdTurns() == TierHold.PERMANENT,
                notes.isPresent()
                        && !notes.get().get("only_on_wrong_signal_escalation").flagOr(true),
                keys.get("compaction_override").flagOr(true),
                above.present() ? above.integer(1) : Long.MAX_VALUE,
                ToolSemantics.read(keys.get("tool_semantics")),
                StepDown.read(keys.get(StepDown.KEY), capable.target(), efficient.target()),
                stance.tiebreak());
    }

    private static Side side(LayeredSettings keys, Tier tier, int holdTurns, Optional<Settings.Value> note) {
        return new Side(
                keys.get(tier.id() + "_target").target(),
                keys.get(tier.id() + "_hold_turns").integerOr(holdTurns, TierHold.PERMANENT),
                keys.get(tier.id() + "_system_prompt")
                        .optional()
                        .map(Settings.Value::text)
                        .orElse(null),
                note.map(Settings.Value::text).orElse(null));
    }

    Side side(Tier tier) {
        return tier == Tier.CAPABLE ? capable : efficient;
    }
}
