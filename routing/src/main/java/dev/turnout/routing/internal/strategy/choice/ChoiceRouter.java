package dev.turnout.routing.internal.strategy.choice;

import dev.turnout.routing.CallException;
import dev.turnout.routing.Decision;
import dev.turnout.routing.Outcome;
import dev.turnout.routing.Router;
import dev.turnout.routing.State;
import dev.turnout.routing.Target;
import dev.turnout.routing.Turn;
import dev.turnout.routing.internal.judge.Classifier;
import dev.turnout.routing.internal.judge.JudgeException;
import dev.turnout.routing.internal.judge.Trigger;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Sends a turn to the group of targets that a classifier names.
 *
 * @param failOpen whether a judge that is down gives the default group, and not an error
 */
public record ChoiceRouter(
        Classifier classifier, Trigger trigger, Groups groups, boolean failOpen, State.Key<LastChoice> memory)
        implements Router {

    /**
     * Each class's candidates in order.
     *
     * @param fallback the class without a usable verdict
     * @param maintenance the class of a client's housekeeping, when the session has none yet
     */
    public record Groups(Map<String, List<Target>> candidates, String fallback, String maintenance) {
        Target first(String id) {
            return of(id).getFirst();
        }

        List<Target> of(String id) {
            return Objects.requireNonNull(candidates.get(id));
        }
    }

    @Override
    public Outcome route(Turn turn) throws CallException {
        String kept = trigger == Trigger.EVERY_REQUEST
                ? null
                : turn.state(memory).get().id();
        // The routes file may have lost a group since the choice was stored.
        if (kept != null
                && groups.candidates().containsKey(kept)
                && (turn.maintenance() || !trigger.firesOn(turn.conversation().messages()))) {
            return send(
                    kept,
                    Decision.of(groups.first(kept), "chosen earlier in this session")
                            .from("retained"));
        }
        if (turn.maintenance()) {
            Target target = groups.first(groups.maintenance());
            return send(
                    groups.maintenance(),
                    Decision.of(target, "not judged: a maintenance call").from("skipped"));
        }
        try {
            Classifier.Choice choice = classifier.classify(turn);
            keep(turn, new LastChoice(choice.id()));
            return send(choice.id(), choice.decision(groups.first(choice.id())));
        } catch (JudgeException none) {
            none.rethrowUnless(failOpen);
            // A passing outage must not settle a whole session.
            keep(turn, none.getCause() == null ? new LastChoice(groups.fallback()) : LastChoice.NONE);
            return send(groups.fallback(), none.survived(groups.first(groups.fallback()), "the default answers"));
        }
    }

    private void keep(Turn turn, LastChoice choice) {
        if (trigger != Trigger.EVERY_REQUEST) {
            turn.state(memory).update(earlier -> choice);
        }
    }

    private Outcome send(String id, Decision decision) {
        return new Outcome.Send(groups.of(id), List.of(), decision);
    }
}
