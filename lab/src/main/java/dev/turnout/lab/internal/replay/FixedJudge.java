package dev.turnout.lab.internal.replay;

import dev.turnout.routing.Question;
import dev.turnout.routing.Target;
import dev.turnout.wire.Conversation;
import dev.turnout.wire.Message;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Request;
import dev.turnout.wire.Role;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.request.TokenEstimate;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/**
 * A judge that always gives the same verdict. The perfect judge and the random one are both made from a task's two
 * courses under it, so no outcome is ever near a router.
 *
 * @param progress whether it is asked how a run is going, rather than how hard a task is
 */
record FixedJudge(Side favours, boolean progress) implements Judges {
    @Override
    public Verdict<Reply> consult(Target judge, Request request) {
        ObjectNode verdict = progress
                ? Json.object().put("escalate", favours == Side.STRONG).put("reason", "a fixed verdict")
                : Json.object()
                        .put("crux", "a fixed verdict")
                        .put("primary_rule", "none")
                        .put("capability_boundary", "unmatched")
                        .put("p_solve", favours == Side.STRONG ? 0 : 1);
        Reply reply = Reply.of(verdict.toString());
        return new Verdict<>(reply, cost(judge, request.conversation(), Conversation.of(reply.message())));
    }

    @Override
    public Verdict<Question.Answer> ask(Target judge, Question question) {
        String choice = favours == Side.STRONG ? "capable" : "efficient";
        // Among choices of the user's own, none is known to mean the strong model: they get no probability.
        double capable = favours == Side.STRONG ? 1 : 0;
        Conversation asked = Conversation.of(Message.of(Role.USER, question.instructions() + question.subject()));
        return new Verdict<>(
                new Question.Answer(choice, Map.of("capable", capable, "efficient", 1 - capable)),
                cost(judge, asked, Conversation.of()));
    }

    private static ReplayCost cost(Target judge, Conversation shown, Conversation said) {
        return judge.price()
                .map(price -> ReplayCost.estimate(price, Usage.of(TokenEstimate.of(shown), TokenEstimate.of(said))))
                .orElse(ReplayCost.ZERO);
    }
}
