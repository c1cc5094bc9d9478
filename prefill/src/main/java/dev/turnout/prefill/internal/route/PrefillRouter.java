package dev.turnout.prefill.internal.route;

import dev.turnout.prefill.internal.model.PromptText;
import dev.turnout.prefill.internal.model.RoutingRule;
import dev.turnout.routing.Decision;
import dev.turnout.routing.Outcome;
import dev.turnout.routing.Router;
import dev.turnout.routing.State;
import dev.turnout.routing.Target;
import dev.turnout.routing.Turn;
import dev.turnout.routing.internal.judge.Trigger;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Predicts each target's chance when the user speaks, and keeps the choice through the tool calls that follow. */
record PrefillRouter(TargetModels lineup, double tolerance, TimedPredictor forecaster) implements Router {
    private static final State.Key<Choice> MEMORY = new State.Key<>("prefill", 1, Choice.class, Choice.NONE);

    /** The target chosen for the user's latest words, if one was, and every target's chance. */
    public record Choice(@Nullable String target, Map<String, Double> chances) {
        static final Choice NONE = new Choice(null, Map.of());
    }

    @Override
    public Outcome route(Turn turn) {
        State<Choice> memory = turn.state(MEMORY);
        if (turn.maintenance() || !Trigger.USER_TURN.firesOn(turn.conversation().messages())) {
            Choice kept = memory.get();
            // The routes file may have lost the target since.
            for (Target target : lineup.targets()) {
                if (target.name().equals(kept.target())) {
                    return send(target, "chosen earlier in this session", "retained", kept.chances());
                }
            }
        }
        Outcome outcome = decide(turn);
        Decision decision = outcome.decision();
        // A passing failure must not settle the turns that follow.
        Choice choice =
                decision.scores().isEmpty() ? Choice.NONE : new Choice(decision.selectedModel(), decision.scores());
        memory.update(earlier -> choice);
        return outcome;
    }

    private Outcome decide(Turn turn) {
        Target first = lineup.targets().getFirst();
        Optional<String> prompt = PromptText.of(turn.conversation());
        if (prompt.isEmpty()) {
            return send(first, "the user wrote no text, so the first target answers", "skipped", Map.of());
        }
        try {
            return choose(lineup.arrange(forecaster.chances(prompt.get())));
        } catch (IOException e) {
            return send(
                    first,
                    "the encoder failed (" + e.getMessage() + "), so the first target answers",
                    "fail_open",
                    Map.of());
        }
    }

    private Outcome choose(double[] chances) {
        int best = RoutingRule.likeliest(chances);
        int pick = lineup.costs()
                .map(costs -> RoutingRule.cheapestWithin(tolerance, chances, costs))
                .orElse(best);
        Map<String, Double> scores = new LinkedHashMap<>();
        for (int i = 0; i < chances.length; i++) {
            scores.put(lineup.targets().get(i).name(), chances[i]);
        }
        String reason = pick == best
                ? String.format(Locale.ROOT, "the likeliest to succeed, at %.3f", chances[best])
                : String.format(
                        Locale.ROOT,
                        "the cheapest within %s of the likeliest: %.3f against %s's %.3f",
                        tolerance,
                        chances[pick],
                        lineup.targets().get(best).name(),
                        chances[best]);
        return send(lineup.targets().get(pick), reason, "prefill", scores);
    }

    private Outcome send(Target target, String reason, String source, Map<String, Double> scores) {
        return new Outcome.Send(lineup.from(target), List.of(), new Decision(target.name(), reason, source, scores));
    }
}
