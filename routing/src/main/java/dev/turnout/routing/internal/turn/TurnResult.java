package dev.turnout.routing.internal.turn;

import dev.turnout.routing.CallException;
import dev.turnout.routing.Outcome;
import dev.turnout.routing.Receipt;
import dev.turnout.wire.Reply;
import org.jspecify.annotations.Nullable;

/** How a turn ended for its client. While a background judge is out, the receipt is incomplete. */
public sealed interface TurnResult<X> {
    Receipt receipt();

    /** The call is null if no model made the reply. */
    record Answered<X>(Reply reply, @Nullable X call, Receipt receipt) implements TurnResult<X> {}

    /** The final call is left to the client. */
    record Decided<X>(Outcome.Send outcome, Receipt receipt) implements TurnResult<X> {}

    /** The cause is the failure itself, or the fault that it stands for. */
    record Failed<X>(CallException failure, Throwable cause, Receipt receipt) implements TurnResult<X> {}

    /** The reply of a turn that asked for one. */
    default Reply replyOrThrow() throws CallException {
        if (this instanceof Failed<X> failed) {
            throw failed.failure();
        }
        return ((Answered<X>) this).reply();
    }
}
