package dev.turnout.routing.internal.turn;

import dev.turnout.routing.Call;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Decision;
import dev.turnout.routing.Target;
import dev.turnout.wire.Request;
import java.util.ArrayList;
import java.util.List;

/** Moves from a target that is down to the next that could answer, and puts each move on the receipt. */
final class Fallback {
    private Fallback() {}

    /** The first call to produce output, or else the last error. */
    static <X extends Exchange> X firstToAnswer(RouterView<X> turn, X first, List<Target> suggested, Request request)
            throws CallException {
        List<Target> configured = turn.order.route().fallbacks();
        List<Target> remaining = new ArrayList<>(configured == null ? suggested : configured);
        for (X call = first; ; ) {
            try {
                call.awaitOutput();
                return call;
            } catch (CallException failure) {
                Target failed = call.target();
                remaining.removeIf(next -> !couldHelp(next, failed, failure));
                if (remaining.isEmpty() || turn.account.abandoned()) {
                    throw failure;
                }
                Target next = remaining.getFirst();
                turn.account.fellBack(Decision.of(next, failed.name() + " failed with " + failure.summary())
                        .from(
                                failure.kind() == CallException.Kind.OVERFLOW
                                        ? "fallback:context_window"
                                        : "fallback:unavailable"));
                call = turn.call(next, request, Call.Purpose.ANSWER);
            }
        }
    }

    private static boolean couldHelp(Target next, Target failed, CallException failure) {
        if (failure.kind() != CallException.Kind.OVERFLOW) {
            return failure.kind().fallsBack() && !next.equals(failed);
        }
        boolean sameModel =
                next.model().equals(failed.model()) && next.provider().equals(failed.provider());
        return !sameModel
                && next.contextWindow().orElse(Integer.MAX_VALUE)
                        > failed.contextWindow().orElse(0);
    }
}
