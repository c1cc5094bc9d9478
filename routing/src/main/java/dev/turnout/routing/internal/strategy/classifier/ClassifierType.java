package dev.turnout.routing.internal.strategy.classifier;

import dev.turnout.routing.RouteType;
import dev.turnout.routing.Router;
import dev.turnout.routing.Settings;
import dev.turnout.routing.internal.strategy.escalation.EscalationRouter;

/** {@code type = "llm_classifier"}. */
public final class ClassifierType implements RouteType {
    @Override
    public String name() {
        return "llm_classifier";
    }

    @Override
    public String backend(Settings settings) {
        return "escalation";
    }

    @Override
    public Router create(Settings settings) {
        settings.get("mode").optional().ifPresent(mode -> mode.oneOf("escalation"));
        return EscalationRouter.read(settings);
    }
}
