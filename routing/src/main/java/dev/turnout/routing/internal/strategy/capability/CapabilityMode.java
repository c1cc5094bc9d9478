package dev.turnout.routing.internal.strategy.capability;

import dev.turnout.routing.Decision;
import dev.turnout.routing.Outcome;
import dev.turnout.routing.Router;
import dev.turnout.routing.Settings;
import dev.turnout.routing.Target;
import dev.turnout.routing.internal.judge.CapabilityJudge;
import dev.turnout.routing.internal.judge.Tier;
import dev.turnout.routing.internal.judge.Trigger;
import dev.turnout.routing.internal.strategy.choice.ChoiceRouter;
import dev.turnout.routing.internal.strategy.choice.LastChoice;
import dev.turnout.routing.internal.strategy.stepdown.StepDown;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** {@code mode = "capability"}. */
public final class CapabilityMode {
    private CapabilityMode() {}

    public static Router read(Settings route) {
        Target weak = route.get("weak_target").target();
        Target strong = route.get("strong_target").target();
        Router router = new ChoiceRouter(
                CapabilityJudge.read(route, "classifier_target"),
                Trigger.read(route),
                new ChoiceRouter.Groups(
                        Map.of(Tier.EFFICIENT.id(), List.of(weak, strong), Tier.CAPABLE.id(), List.of(strong, weak)),
                        Tier.CAPABLE.id(),
                        Tier.EFFICIENT.id()),
                route.get("fail_open").flagOr(true),
                LastChoice.KEY);
        StepDown stepDown = StepDown.read(route.get(StepDown.KEY), strong, weak);
        return turn -> {
            Outcome outcome = router.route(turn);
            Optional<Decision> objection = outcome.decision().selectedModel().equals(weak.name())
                    ? stepDown.objection(turn)
                    : Optional.empty();
            if (objection.isEmpty()) {
                return outcome;
            }
            turn.note(outcome.decision());
            return new Outcome.Send(List.of(strong, weak), List.of(), objection.get());
        };
    }
}
