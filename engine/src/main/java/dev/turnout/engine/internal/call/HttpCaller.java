package dev.turnout.engine.internal.call;

import dev.turnout.engine.internal.config.DecisionTarget;
import dev.turnout.engine.internal.config.ModelTarget;
import dev.turnout.routing.Call;
import dev.turnout.routing.Question;
import dev.turnout.routing.Target;
import dev.turnout.routing.internal.turn.ModelCaller;
import dev.turnout.wire.Request;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Makes a turn's calls over HTTP.
 *
 * @param starts gets a list for each call, which fills with the times at which its attempts were sent
 */
public record HttpCaller(CallScope scope, List<List<Long>> starts) implements ModelCaller<ProviderCall> {
    /** For calls whose timing nobody reports. */
    public HttpCaller(CallScope scope) {
        this(scope, new CopyOnWriteArrayList<>());
    }

    @Override
    public ProviderCall start(Target target, Request request, Call.Purpose purpose) {
        ProviderCall call = new ProviderCall(as(ModelTarget.class, target), request, purpose, scope);
        starts.add(call.starts());
        call.start();
        return call;
    }

    @Override
    public Inquiry ask(Target target, Question question) {
        DecisionCall call = new DecisionCall(as(DecisionTarget.class, target), question, scope);
        starts.add(call.starts());
        call.start();
        return call;
    }

    private static <T> T as(Class<T> kind, Target target) {
        if (!kind.isInstance(target)) {
            throw new IllegalArgumentException(target.name() + " is not a " + kind.getSimpleName() + " of this route");
        }
        return kind.cast(target);
    }
}
