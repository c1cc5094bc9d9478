package dev.turnout.engine.internal.call;

import dev.turnout.engine.internal.config.DecisionTarget;
import dev.turnout.engine.internal.config.ModelTarget;
import dev.turnout.routing.Call;
import dev.turnout.routing.Question;
import dev.turnout.routing.Target;
import dev.turnout.routing.internal.turn.ModelCaller;
import dev.turnout.wire.Request;

/** Makes a turn's calls over HTTP. */
public record HttpCaller(CallScope scope) implements ModelCaller<ProviderCall> {
    @Override
    public ProviderCall start(Target target, Request request, Call.Purpose purpose) {
        ProviderCall call = new ProviderCall(as(ModelTarget.class, target), request, purpose, scope);
        call.start();
        return call;
    }

    @Override
    public Inquiry ask(Target target, Question question) {
        DecisionCall call = new DecisionCall(as(DecisionTarget.class, target), question, scope);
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
