package dev.turnout.routing.internal.turn;

import dev.turnout.routing.Call;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Question;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.Target;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Request;

/**
 * All that differs between the places where a turn can run: how models are called, and where the reply and the receipt
 * go. {@link RealTurn#execute} calls these methods in the order in which they stand here.
 */
public interface TurnHost<X extends HostCall> {
    /** Refuses a turn that must not begin. */
    default void admit() throws CallException {}

    /** Starts a call and returns at once. A failure shows when its result is awaited. */
    X start(Target target, Request request, Call.Purpose purpose);

    /** The same for an answer that the turn is about to wait for, and so need not begin before that. */
    default X startAwaited(Target target, Request request) {
        return start(target, request, Call.Purpose.ANSWER);
    }

    /** The same for a decision model. */
    default DecisionCall ask(Target decisionTarget, Question question) {
        throw new IllegalArgumentException("this route has no decision targets");
    }

    /** A question on its way to a decision model. */
    interface DecisionCall extends PaidCall {
        Question.Answer await() throws CallException;
    }

    /** Hears that the router has decided, so that any further call for an answer is the turn's own. */
    default void decided() {}

    /** Hears that an answer's output has begun, and that the turn will not read its request again. */
    default void requestUnneeded() {}

    /** Passes on an answer whose output has begun, and waits for its end. */
    default Reply deliver(X answer) throws CallException {
        return answer.await();
    }

    /** Passes on an answer that no model made, under this model name. */
    default void deliver(Reply reply, String model) {}

    /** What the client is told of a fault that is no failed call. */
    default CallException explain(Throwable fault, String receiptId) {
        return new CallException(CallException.Kind.REJECTED, 500, "server_error", fault.toString());
    }

    /** Takes the receipt when the answer ends and, if that one was incomplete, again when it is complete. */
    default void store(Receipt receipt) {}

    /** Hears that every call has ended, a background judge's too. */
    default void finished(FinishedTurn turn) {}
}
