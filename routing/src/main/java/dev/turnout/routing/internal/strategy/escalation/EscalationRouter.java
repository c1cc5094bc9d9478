package dev.turnout.routing.internal.strategy.escalation;

import dev.turnout.routing.Call;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Decision;
import dev.turnout.routing.Outcome;
import dev.turnout.routing.Router;
import dev.turnout.routing.Settings;
import dev.turnout.routing.State;
import dev.turnout.routing.Turn;
import dev.turnout.routing.internal.judge.JudgeException;
import dev.turnout.wire.Reply;
import java.util.List;

/**
 * Serves the weak model until a judge finds it in trouble several turns in a row.
 *
 * <p>A verdict can change its own turn's answer only when it could be the last strike. Every other reply is served
 * live and judged afterwards, and the next turn waits for that verdict while its own weak call is already running.
 */
public final class EscalationRouter implements Router {
    private final EscalationConfig config;
    private final StrongPhase strong;

    private EscalationRouter(EscalationConfig config) {
        this.config = config;
        this.strong = new StrongPhase(config);
    }

    public static Router read(Settings route) {
        return new EscalationRouter(EscalationConfig.read(route));
    }

    @Override
    public Outcome route(Turn turn) throws CallException {
        State<Streak> streak = turn.state(Streak.KEY);
        Call early = streak.peek().at(turn.fingerprint()).latched() ? null : callWeak(turn);
        EscalationState standing = streak.get().at(turn.fingerprint());
        if (standing.latched()) {
            return strong.stay(turn, standing);
        }
        Call call = early == null ? callWeak(turn) : early;
        try {
            return weakTurn(turn, standing, call);
        } catch (CallException failure) {
            if (failure.kind() == CallException.Kind.LIMIT) {
                throw failure;
            }
            return weakFailed(call, failure);
        }
    }

    private Call callWeak(Turn turn) {
        return turn.call(config.weak(), turn.request(), Call.Purpose.ANSWER);
    }

    private Outcome weakTurn(Turn turn, EscalationState standing, Call call) throws CallException {
        call.awaitOutput();
        if (turn.maintenance()) {
            return serve(call, unjudged("a maintenance call"));
        }
        if (standing.cooldown() > 0) {
            turn.later(() -> Streak.advance(turn, EscalationState::passed));
            return serve(call, unjudged("cooling down after the strong model's limit"));
        }
        if (standing.strikes() + 1 < config.confirmations() || turn.judgeIsSlow()) {
            turn.later(() -> judgeServed(turn, standing, call));
            return Outcome.serve(call, strikes(standing) + ": served at once, judged afterwards");
        }
        Decision decision;
        try {
            decision = judge(turn, standing, call.await());
        } catch (JudgeException none) {
            // This verdict might have escalated, so a spent allowance must not settle the matter for the weak model.
            none.rethrowUnless(true);
            decision = held(none);
        }
        return decision.selectedModel().equals(config.weak().name())
                ? serve(call, decision)
                : strong.enter(turn, decision);
    }

    private void judgeServed(Turn turn, EscalationState standing, Call call) {
        try {
            turn.note(judge(turn, standing, call.await()));
        } catch (JudgeException none) {
            turn.note(held(none));
        } catch (CallException failure) {
            turn.note(unjudged("the weak reply did not finish (" + failure.summary() + ")"));
        }
    }

    private Decision held(JudgeException none) {
        return none.survived(config.weak(), "the weak answer stands and the streak is held");
    }

    private Decision judge(Turn turn, EscalationState before, Reply reply) throws JudgeException {
        if (config.skipping().skips(before, turn, reply)) {
            Streak.advance(turn, EscalationState::passed);
            return unjudged("the latest tool results are clean and the reply moves on");
        }
        ProgressJudge.Verdict verdict = config.judge().assess(turn, reply, ProgressJudge.Phase.EFFICIENT_EVALUATION);
        EscalationState now =
                Streak.advance(turn, standing -> standing.judged(verdict.escalate(), config.confirmations()));
        if (!verdict.escalate()) {
            return Decision.of(config.weak(), "no strike: " + verdict.reason()).from("cleared");
        }
        String reason = "strike " + now.strikes() + " of " + config.confirmations() + ": " + verdict.reason();
        return now.latched()
                ? Decision.of(config.strong(), reason).from("escalated")
                : Decision.of(config.weak(), reason).from("strike");
    }

    private Outcome weakFailed(Call call, CallException failure) {
        boolean strongStandsIn =
                failure.kind() == CallException.Kind.OVERFLOW || failure.kind() == CallException.Kind.TRANSPORT;
        return new Outcome.Serve(
                call,
                strongStandsIn ? List.of(config.strong()) : List.of(),
                Decision.of(config.weak(), "the weak model failed (" + failure.summary() + "): the streak is held"));
    }

    private Decision unjudged(String why) {
        return Decision.of(config.weak(), "not judged: " + why).from("skipped");
    }

    private String strikes(EscalationState standing) {
        return standing.strikes() + " of " + config.confirmations() + " strikes";
    }

    private static Outcome serve(Call call, Decision decision) {
        return new Outcome.Serve(call, List.of(), decision);
    }
}
