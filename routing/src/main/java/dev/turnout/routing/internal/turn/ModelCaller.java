package dev.turnout.routing.internal.turn;

import dev.turnout.routing.Call;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Question;
import dev.turnout.routing.Target;
import dev.turnout.wire.Request;

/** How a host reaches models. Both methods return at once; a failure shows when the result is awaited. */
public interface ModelCaller<X extends Exchange> {
    X start(Target target, Request request, Call.Purpose purpose);

    Inquiry ask(Target decisionTarget, Question question);

    /** A question on its way to a decision model. */
    interface Inquiry extends Work {
        Question.Answer await() throws CallException;
    }
}
