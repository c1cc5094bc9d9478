package dev.turnout.routing;

import dev.turnout.wire.Edit;
import dev.turnout.wire.Reply;
import java.util.List;

/** What a {@link Router} decided. A route's own {@code fallbacks} take the place of the alternatives named here. */
public sealed interface Outcome {
    Decision decision();

    /** Call the first candidate with these edits; the others stand in, in order, when it is down. */
    record Send(List<Target> candidates, List<Edit> edits, Decision decision) implements Outcome {
        public Send {
            if (candidates.isEmpty()) {
                throw new IllegalArgumentException("a Send needs at least one candidate");
            }
            candidates = List.copyOf(candidates);
            edits = List.copyOf(edits);
        }
    }

    /** Serve a call that the router started, live if it is still running; the alternatives stand in when it is down. */
    record Serve(Call call, List<Target> alternatives, Decision decision) implements Outcome {
        public Serve {
            alternatives = List.copyOf(alternatives);
        }
    }

    /** Answer without any model. The decision's {@code selectedModel} is shown as the model. */
    record Say(Reply reply, Decision decision) implements Outcome {}

    /** Sends the request as it is, to one target. */
    static Outcome send(Target target, String reason) {
        return new Send(List.of(target), List.of(), Decision.of(target, reason));
    }

    /** Serves a call that the router started. */
    static Outcome serve(Call call, String reason) {
        return new Serve(call, List.of(), Decision.of(call.target(), reason));
    }
}
