package dev.turnout.routing.internal.strategy.composite;

import dev.turnout.routing.CallException;
import dev.turnout.routing.Outcome;
import dev.turnout.routing.Router;
import dev.turnout.routing.Settings;
import dev.turnout.routing.Turn;
import dev.turnout.routing.internal.judge.CapabilityJudge;
import dev.turnout.routing.internal.judge.Classifier;
import dev.turnout.routing.internal.judge.CustomJudge;
import dev.turnout.routing.internal.judge.JudgeException;
import dev.turnout.routing.internal.judge.JudgeInput;
import dev.turnout.routing.internal.judge.Tier;
import dev.turnout.routing.internal.judge.Trigger;
import dev.turnout.routing.internal.signals.Compaction;
import dev.turnout.routing.internal.strategy.choice.LastChoice;
import dev.turnout.routing.internal.strategy.stage.StageRouter;
import dev.turnout.routing.internal.strategy.stage.StageRouters;
import dev.turnout.wire.Message;
import java.util.List;
import java.util.Set;

/**
 * Asks a judge when its trigger fires, and leaves each turn to the stage router of the last verdict.
 *
 * @param freshEachUserTurn whether a new user message ends the hold and hides the signals before it
 */
record CompositeRouter(
        Classifier classifier,
        Trigger trigger,
        boolean failOpen,
        boolean freshEachUserTurn,
        StageRouter capable,
        StageRouter efficient)
        implements Router {

    static Router read(Settings route) {
        Settings table = route.get("classifier").table();
        Trigger trigger = Trigger.read(table);
        if (trigger == Trigger.EVERY_REQUEST) {
            throw table.error("classify_trigger", "must be \"user_turn\" or \"new_session\" on a composite route");
        }
        return new CompositeRouter(
                classifier(table),
                trigger,
                table.get("fail_open").flagOr(true),
                trigger == Trigger.USER_TURN && StageRouters.profiled(route),
                StageRouters.profile(route, Tier.CAPABLE),
                StageRouters.profile(route, Tier.EFFICIENT));
    }

    private static Classifier classifier(Settings table) {
        Settings.Value mode = table.get("mode");
        if (!mode.present() || mode.oneOf("capability", "custom").equals("capability")) {
            return CapabilityJudge.read(table, "target");
        }
        return new CustomJudge(
                table,
                table.get("target").judge(),
                JudgeInput.read(table),
                Set.of(Tier.CAPABLE.id(), Tier.EFFICIENT.id()));
    }

    @Override
    public Outcome route(Turn turn) throws CallException {
        List<Message> messages = turn.conversation().messages();
        String kept = turn.state(LastChoice.KEY).get().id();
        Tier tier = Tier.CAPABLE.id().equals(kept) ? Tier.CAPABLE : Tier.EFFICIENT;
        boolean due = trigger == Trigger.NEW_SESSION
                ? kept == null
                : trigger.firesOn(messages) && (kept == null || !Compaction.isSummary(messages.getLast()));
        if (due && !turn.maintenance()) {
            tier = classify(turn, tier);
            if (freshEachUserTurn) {
                StageRouter.restart(turn);
            }
        }
        return stage(tier).route(turn, freshEachUserTurn ? sinceUserTurn(messages) : messages);
    }

    private Tier classify(Turn turn, Tier previous) throws CallException {
        try {
            Classifier.Choice choice = classifier.classify(turn);
            Tier tier = Tier.of(choice.id());
            turn.state(LastChoice.KEY).update(earlier -> new LastChoice(tier.id()));
            turn.note(choice.decision(stage(tier).target(tier)).from("profile"));
            return tier;
        } catch (JudgeException none) {
            none.rethrowUnless(failOpen);
            turn.note(none.survived(stage(previous).target(previous), "the default tier stays " + previous.id()));
            return previous;
        }
    }

    private StageRouter stage(Tier tier) {
        return tier == Tier.CAPABLE ? capable : efficient;
    }

    private static List<Message> sinceUserTurn(List<Message> messages) {
        int start = messages.size();
        while (start > 0 && !JudgeInput.fromUser(messages.get(start - 1))) {
            start--;
        }
        return messages.subList(start, messages.size());
    }
}
