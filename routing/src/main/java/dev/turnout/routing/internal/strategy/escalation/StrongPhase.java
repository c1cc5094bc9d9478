package dev.turnout.routing.internal.strategy.escalation;

import dev.turnout.routing.Call;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Decision;
import dev.turnout.routing.Outcome;
import dev.turnout.routing.Turn;
import dev.turnout.routing.internal.judge.JudgeException;
import dev.turnout.routing.internal.strategy.escalation.EscalationConfig.Deescalation;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The turns of a latched session. A verdict here releases only the next turn, so none of them waits for its judge. */
record StrongPhase(EscalationConfig config) {
    /** The turn that set the latch. */
    Outcome enter(Turn turn, Decision decision) {
        Deescalation down = config.deescalation();
        if (down != null && down.strongMaxCalls() == 1) {
            turn.later(() -> {
                EscalationState next = EscalationState.released(down.weakCooldownCalls());
                turn.state(Streak.KEY).update(streak -> new Streak(next, "", next));
                turn.note(limitReached(down));
            });
        }
        return send(decision);
    }

    private Decision limitReached(Deescalation down) {
        return released("strong_max_calls (" + down.strongMaxCalls() + ") is reached");
    }

    private Outcome send(Decision decision) {
        return new Outcome.Send(List.of(config.strong(), config.weak()), List.of(), decision);
    }

    Outcome stay(Turn turn, EscalationState standing) {
        Decision latched = latched("escalated earlier in this session");
        Deescalation down = config.deescalation();
        if (down == null || turn.maintenance()) {
            return send(latched);
        }
        Call call = turn.call(config.strong(), turn.request(), Call.Purpose.ANSWER);
        turn.later(() -> review(turn, call, standing.strongCalls() + 1, down));
        return new Outcome.Serve(call, List.of(config.weak()), latched);
    }

    private void review(Turn turn, Call call, int number, Deescalation down) {
        if (number >= down.strongMaxCalls()) {
            Streak.advance(turn, standing -> EscalationState.released(down.weakCooldownCalls()));
            turn.note(limitReached(down));
            return;
        }
        Optional<ProgressJudge.Verdict> verdict =
                number < down.strongMinCalls() ? Optional.empty() : assess(turn, call);
        boolean settled = verdict.isPresent() && !verdict.get().escalate();
        Optional<Decision> objection = settled ? objection(call, down) : Optional.empty();
        EscalationState now = Streak.advance(turn, standing -> {
            EscalationState next = standing.strongCall(settled);
            return next.calm() >= down.confirmations() && objection.isEmpty() ? EscalationState.FRESH : next;
        });
        if (now.calm() >= down.confirmations() && objection.isPresent()) {
            turn.note(objection.get());
        } else if (verdict.isPresent()) {
            String count = now.calm() + " of " + down.confirmations() + " verdicts for release: ";
            turn.note(
                    now.latched()
                            ? latched(count + verdict.get().reason())
                            : released(verdict.get().reason()));
        }
    }

    private static Optional<Decision> objection(Call judged, Deescalation down) {
        try {
            return down.stepDown().objection(judged.await().usage(), Duration.ZERO);
        } catch (CallException e) {
            throw new IllegalStateException("only a finished reply is judged", e);
        }
    }

    private Optional<ProgressJudge.Verdict> assess(Turn turn, Call call) {
        try {
            return Optional.of(config.judge().assess(turn, call.await(), ProgressJudge.Phase.STRONG_EVALUATION));
        } catch (CallException failure) {
            turn.note(latched("a fallback answered, so the count towards release restarts"));
        } catch (JudgeException none) {
            turn.note(none.survived(config.strong(), "the count towards release restarts"));
        }
        return Optional.empty();
    }

    private Decision latched(String reason) {
        return Decision.of(config.strong(), reason).from("latched");
    }

    private Decision released(String why) {
        return Decision.of(config.weak(), "back to the weak model from the next turn: " + why)
                .from("released");
    }
}
