package dev.turnout.routing.internal.strategy.advisor;

import dev.turnout.routing.Call;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Decision;
import dev.turnout.routing.Outcome;
import dev.turnout.routing.Router;
import dev.turnout.routing.State;
import dev.turnout.routing.Turn;
import dev.turnout.routing.internal.judge.Excerpt;
import dev.turnout.routing.internal.judge.JudgeException;
import dev.turnout.wire.Edit;
import dev.turnout.wire.Message;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Role;
import java.util.List;
import java.util.Optional;

/** Holds back the executor's turn while it could be reviewed, and has it redone when the advisor says so. */
record AdvisorRouter(AdvisorConfig config) implements Router {
    @Override
    public Outcome route(Turn turn) throws CallException {
        if (turn.maintenance()) {
            return Outcome.send(config.executor(), "not reviewed: a maintenance call");
        }
        AdvisorUsage budget = turn.state(AdvisorUsage.KEY).get();
        if (budget.spent(config.maxReviews())) {
            return Outcome.send(config.executor(), spent(budget));
        }
        List<Message> history = turn.conversation().messages();
        boolean stalled = !budget.stallReviewed() && config.gate().stalled(history);
        if (!stalled && !config.gate().armed(history)) {
            return Outcome.send(config.executor(), "not reviewed: too few tool results so far");
        }
        Call call = turn.call(config.executor(), turn.request(), Call.Purpose.ANSWER);
        Reply reply;
        try {
            reply = call.await();
        } catch (CallException failure) {
            return Outcome.serve(call, "not reviewed: the executor failed (" + failure.summary() + ")");
        }
        Optional<String> trigger = config.gate()
                .trigger(history, reply)
                .or(() -> stalled ? Optional.of(ReviewGate.STALL) : Optional.empty());
        return trigger.isPresent()
                ? review(turn, call, reply, trigger.get())
                : Outcome.serve(call, "not reviewed: the turn set off no trigger");
    }

    private Outcome review(Turn turn, Call call, Reply reply, String trigger) throws CallException {
        boolean stall = trigger.equals(ReviewGate.STALL);
        State<AdvisorUsage> state = turn.state(AdvisorUsage.KEY);
        // Reserved first, so that turns that run at once cannot overdraw it.
        if (state.update(budget -> budget.reserved(stall)).reviews() > config.maxReviews()) {
            return Outcome.serve(call, spent(state.update(budget -> budget.refunded(stall, false))));
        }
        try {
            Advisor.Review review = config.advisor().review(turn, reply);
            return review.approved() ? approve(call, trigger) : redo(reply, review.remarks(), trigger);
        } catch (JudgeException none) {
            state.update(budget -> budget.refunded(stall, !none.stopped()));
            if (!none.stopped()) {
                none.rethrowUnless(config.failOpen());
            }
            Decision decision = none.survived(config.executor(), "the turn is served unreviewed");
            return new Outcome.Serve(
                    call, List.of(), none.getCause() == null ? decision.from("unparseable:" + trigger) : decision);
        }
    }

    private Outcome approve(Call call, String trigger) {
        return new Outcome.Serve(
                call,
                List.of(),
                Decision.of(config.executor(), "the advisor approved").from("approve:" + trigger));
    }

    private Outcome redo(Reply reply, String fixes, String trigger) {
        Edit feedback = new Edit.AppendMessages(List.of(
                Message.of(Role.ASSISTANT, Advisor.words(reply)),
                Message.of(Role.USER, config.redoPrefix() + (fixes.isEmpty() ? "Check your work again." : fixes))));
        String reason = "the advisor sent the turn back" + (fixes.isEmpty() ? "" : ": " + Excerpt.reason(fixes));
        return new Outcome.Send(
                List.of(config.executor()),
                List.of(feedback),
                Decision.of(config.executor(), reason).from("redo:" + trigger));
    }

    private static String spent(AdvisorUsage budget) {
        return budget.failures() >= AdvisorUsage.MAX_FAILURES
                ? "not reviewed: the advisor has failed " + budget.failures() + " times in this session"
                : "not reviewed: the session's reviews are used up";
    }
}
